#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/solid/hull/min_volume_obb.h"
#include "algorithms/solid/shape.h"

namespace meshgauge {

struct HullSection {
  static constexpr Field kField{.name = "hull", .meaning = "The convex hull.", .order_added = 6};
  static constexpr Needs kNeeds = needs::kShape;
  static constexpr bool kIsOptional = true;

  std::optional<double> volume;
  std::optional<double> area;
  std::optional<uint64_t> vertices;
  std::optional<double> convexity;
  std::optional<BoundingObb> box;
  std::optional<Warning> warning;

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"volume", "0 if it is flat.", Dimension::kVolume}, volume);
      out.add({"area", "Of both sides, if it is flat.", Dimension::kArea}, area);
      out.add({"vertices", "Its corners."}, vertices);
      out.add({"convexity", "The solid's volume over the hull's."}, convexity);
      out.group_or_null(box.has_value(), {"box", "The least box that was found, however it is turned."}, [&] {
        const BoundingObb own = box.value_or(BoundingObb());
        out.add({"size", "Descending.", Dimension::kLength}, own.size);
        out.add({"center", "Its centre.", Dimension::kLength}, own.center);
        out.add({"axes", "A unit vector for each size, right-handed."},
                Matrix{own.axes.x, own.axes.y, own.axes.z});
        out.add({"volume", "Its volume.", Dimension::kVolume}, own.volume());
      });
    });
  }

  template <class Executor>
  static HullSection measure(Surface<Executor>& surface, const Request& request) {
    if (surface.view().vertex_count == 0) return {};
    const std::optional<ConvexHull>& hull = Shape<Executor>::of(surface).hull(surface);
    if (!hull) return {.warning = too_crowded("hull")};
    HullSection section{hull->volume(), hull->area(), hull->corners, std::nullopt,
                        min_volume_obb(*hull, surface.executor().workers())};
    if (surface.view().triangle_count > 0 && section.volume > 0) {
      const double solid = Shape<Executor>::of(surface).solid(request.shape.solid).properties().mass.volume;
      section.convexity = lesser(solid / *section.volume, 1.0);  // An estimate can err beyond that.
    }
    return section;
  }
};

}  // namespace meshgauge
