// The angles and aspect ratios of triangles.
#pragma once

#include "analysis/percentiles.h"
#include "analysis/view.h"

namespace meshgauge {

struct ShapeTotal {
  Range cotangents;
  Series aspect_ratios;

  MG_HD void merge(const ShapeTotal& other) {
    cotangents.merge(other.cotangents);
    aspect_ratios.merge(other.aspect_ratios);
  }
};

template <class View>
struct MeasureShapes {
  using Total = ShapeTotal;
  static constexpr const char* kName = "triangle_shapes";
  View mesh;
  Recorder angles;
  Recorder aspect_ratios;

  MG_HD void operator()(size_t triangle, ShapeTotal& total) const {
    const Facet facet = facet_of(mesh, triangle);
    const double doubled_area = 2 * facet.area();
    if (doubled_area == 0) return;
    const Vec3 dots = facet.corner_dots();
    const double aspect_ratio = facet.aspect_ratio();
    total.cotangents.merge({lesser(dots.x, lesser(dots.y, dots.z)) / doubled_area,
                            greater(dots.x, greater(dots.y, dots.z)) / doubled_area});
    total.aspect_ratios.add(aspect_ratio);
    if (!angles.active()) return;
    aspect_ratios.record(triangle, aspect_ratio);
    for (uint32_t side = 0; side < 3; ++side) {
      angles.record(corner_of(triangle, side), facet.corner_degrees(side));
    }
  }
};

template <class Executor, class View>
void measure_shapes(Executor& executor, const View& mesh, bool percentiles, QualityReport& report) {
  Samples angles(executor, percentiles, 3 * mesh.triangle_count);
  Samples aspect_ratios(executor, percentiles, mesh.triangle_count);
  const ShapeTotal total = executor.reduce(
      mesh.triangle_count, MeasureShapes<View>{mesh, angles.recorder(), aspect_ratios.recorder()});
  const uint64_t measured = total.aspect_ratios.count;
  report.degenerate_triangles = mesh.triangle_count - measured;
  report.aspect_ratio = aspect_ratios.summarize(total.aspect_ratios);
  const Range degrees{degrees_from_cotangent(total.cotangents.max),
                      degrees_from_cotangent(total.cotangents.min)};
  // A triangle's angles add up to 180 degrees, so only the extremes need computing.
  report.angle = angles.summarize({degrees, 180 * static_cast<double>(measured), 3 * measured});
}

}  // namespace meshgauge
