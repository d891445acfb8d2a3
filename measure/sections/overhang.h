#pragma once

#include "measure/request.h"
#include "solid/overhang.h"
#include "solid/shape.h"

namespace meshgauge {

struct OverhangSection {
  static constexpr Field kField{.name = "overhang",
                                .meaning = "What a printer would have to support.",
                                .dimension = Dimension::kArea,
                                .order_added = 8};
  static constexpr Needs kNeeds = needs::kShape;
  static constexpr bool kIsOptional = true;

  std::optional<double> area;
  std::optional<double> bed_area;
  std::optional<double> height;
  std::optional<Vec3> at;
  std::optional<Warning> warning;

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"area", "The surface that faces down more steeply than --overhang-angle, off the bed."}, area);
      out.add({"bed_area", "The surface that lies flat in the lowest plane."}, bed_area);
      out.add({"height", "From there to the highest point.", Dimension::kLength}, height);
      out.add({"at", "The centre of the largest triangle that overhangs.", Dimension::kLength}, at);
    });
  }

  template <class Executor>
  static OverhangSection measure(Surface<Executor>& surface, const Request& request) {
    if (surface.view().triangle_count == 0) return {};
    const Solid<Executor>& solid = Shape<Executor>::of(surface).solid(request.shape.solid);
    const auto [total, height] = measure_overhang(solid, solid.mended().without_caps(), request.shape);
    if (!total) return {.height = height, .warning = too_crowded("overhang")};
    return {total->area, total->bed_area, height, only_if(total->triangles.count > 0, total->triangles.at)};
  }
};

}  // namespace meshgauge
