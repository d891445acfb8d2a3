#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/solid/overhang.h"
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
  std::optional<Warning> warning;

  std::string_view up_name() const { return kUpAxisNames.at(static_cast<size_t>(up)); }

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"area", "The surface that faces down more steeply than --overhang-angle, off the bed."}, area);
      out.add({"bed_area", "The surface that lies flat in the lowest plane."}, bed_area);
      out.add({"height", "From there to the highest point.", Dimension::kLength}, height);
      out.add({"at", "The centre of the largest triangle that overhangs.", Dimension::kLength}, at);
      out.add({.name = "up", .meaning = "What --up was.", .choices = kUpAxisNames}, up_name());
      out.add({"angle", "What --overhang-angle was.", Dimension::kAngle}, angle);
    });
  }

  template <class Executor>
  static OverhangSection measure(Surface<Executor>& surface, const Request& request) {
    OverhangSection section{request.shape.up, request.shape.overhang_degrees};
    if (surface.view().triangle_count == 0) return section;
    const Solid<Executor>& solid = Shape<Executor>::of(surface).solid(request.shape.solid);
    const auto [total, height] = measure_overhang(solid, solid.mended().without_fills(), request.shape);
    section.height = height;
    if (total) {
      section.area = total->area;
      section.bed_area = total->bed_area;
      section.at = only_if(total->triangles.count > 0, total->triangles.at);
    } else {
      section.warning = too_crowded("overhang");
    }
    return section;
  }
};

}  // namespace meshgauge
