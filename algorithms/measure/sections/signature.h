#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/measure/signature.h"
#include "mesh/surface/surface_or_cloud.h"

namespace meshgauge {

struct SignatureSection {
  static constexpr Field kField{
      .name = "signature",
      .meaning = "What `duplicates` shortlists by. Null if the mesh is no more than a point.",
      .order_added = 12};
  static constexpr Needs kNeeds = 0;
  static constexpr bool kIsOptional = true;

  std::optional<Signature> value;

  void describe(FieldSink& out) const {
    out.group_or_null(value.has_value(), kField, [&] {
      const Signature own = value.value_or(Signature());
      out.add({"shape", "Figures from 0 to 1 that are the same in any pose, size and tessellation."},
              own.shape);
      out.add({"radius", "The root mean square of the distance from the centroid.", Dimension::kLength},
              own.radius);
      out.add({"centroid", "Of the area, or of a cloud's points.", Dimension::kLength}, own.centroid);
    });
  }

  template <class Executor>
  static SignatureSection measure(Surface<Executor>& surface, const Request& /*request*/) {
    if (surface.view().vertex_count == 0) return {};
    SurfaceOrCloud<Executor> shape(surface);
    const SurfaceMoments moments = SurfaceMoments::of(*shape);
    if (moments.radius() == 0) return {};
    return {Signature::of(moments)};
  }
};

}  // namespace meshgauge
