#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/solid/best_way_up.h"
#include "algorithms/solid/shape.h"

namespace meshgauge {

struct OverhangSection {
  static constexpr Field kField{.name = "overhang",
                                .meaning = "What a printer would have to support.",
                                .dimension = Dimension::kArea,
                                .order_added = 8};
  static constexpr Needs kNeeds = needs::kShape;
  static constexpr bool kIsOptional = true;

  UpAxis up = UpAxis::kZ;
  double angle = 0;
  std::optional<double> area;
  std::optional<double> bed_area;
  std::optional<double> height;
  std::optional<Vec3> at;
  std::optional<double> support_volume;
  std::optional<WayUp> best;
  std::optional<double> layer;
  std::optional<Warning> warning;

  std::string_view up_name() const { return kUpAxisNames.at(static_cast<size_t>(up)); }

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"area", "The surface that faces down more steeply than --overhang-angle, off the bed."}, area);
      out.add({"bed_area", "The surface that faces down within --layer of the lowest point."}, bed_area);
      out.add({"height", "From there to the highest point.", Dimension::kLength}, height);
      out.add({"at", "The centre of the largest triangle that overhangs.", Dimension::kLength}, at);
      out.add({.name = "up", .meaning = "What --up was.", .choices = kUpAxisNames}, up_name());
      out.add({"angle", "What --overhang-angle was.", Dimension::kAngle}, angle);
      out.add({"layer", "What --layer came to.", Dimension::kLength, /*order_added=*/13}, layer);
      out.add({"support_volume", "Under what overhangs, down to the part or the bed.", Dimension::kVolume,
               /*order_added=*/13},
              support_volume);
      out.group_or_null(
          best.has_value(), {.name = "best", .meaning = "The best way up that was found.", .order_added = 13},
          [&] {
            const WayUp way = best.value_or(WayUp());
            out.add({"up", "A unit vector.", Dimension::kUnrelated}, way.up);
            out.add({"area", "That overhangs then."}, way.total.area);
            out.add({"support_volume", "That it needs then.", Dimension::kVolume}, way.total.support_volume);
          });
    });
  }

  template <class Executor>
  static OverhangSection measure(Surface<Executor>& surface, const Request& request) {
    OverhangSection section{request.shape.up, request.shape.overhang_degrees};
    if (surface.view().triangle_count == 0) return section;
    const Solid<Executor>& solid = Shape<Executor>::of(surface).solid(request.shape.solid);
    const std::optional<double> unit = surface.mesh().info.unit ? surface.mesh().info.unit : request.unit;
    const OverhangQuery query = overhang_query_for(surface, request.shape, unit);
    const PackedView mesh = solid.mended().without_fills();
    const auto [total, height] = measure_overhang(solid, mesh, query);
    section.layer = query.layer;
    section.height = height;
    if (total) {
      section.area = total->area;
      section.bed_area = total->bed_area;
      section.at = only_if(total->triangles.count > 0, total->triangles.at);
      section.support_volume = total->support_volume;
      if (const std::optional<ConvexHull>& hull = Shape<Executor>::of(surface).hull(surface))
        section.best = find_best_way_up(solid, mesh, *hull, query, *total);
    } else {
      section.warning = too_crowded("overhang");
    }
    return section;
  }
};

}  // namespace meshgauge
