#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/measure/summary.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

template <class View>
struct RecordAreas {
  static constexpr const char* kName = "record_areas";
  View mesh;
  PercentileSlots values;

  MG_HD void operator()(size_t triangle) const { values.record(triangle, facet_of(mesh, triangle).area()); }
};

struct AreaSection {
  static constexpr Field kField{"area", "The areas of the triangles.", Dimension::kArea};
  static constexpr Needs kNeeds = 0;

  double total = 0;
  Summary per_triangle;
  std::optional<Vec3> centroid;

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"total", "Their sum."}, total);
      per_triangle.describe(out);
      out.add({"centroid", "The centre of the surface, weighted by area.", Dimension::kLength}, centroid);
    });
  }

  template <class Executor, class View>
  static AreaSection measure(Surface<Executor, View>& surface, const Request& request) {
    const View& mesh = surface.view();
    const AreaTotal& doubled = surface.areas();
    const Series areas{{doubled.range.min / 2, doubled.range.max / 2}, doubled.area(), mesh.triangle_count};
    return {doubled.area(),
            summarize(surface.executor(), areas, request.percentiles, mesh.triangle_count,
                      RecordAreas<View>{mesh}),
            doubled.centroid()};
  }
};

}  // namespace meshgauge
