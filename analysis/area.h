#pragma once

#include "analysis/percentiles.h"
#include "analysis/view.h"

namespace meshgauge {

struct AreaTotal {
  Range range;
  double sum = 0;
  Vec3 moment{};

  MG_HD void merge(const AreaTotal& other) {
    range.merge(other.range);
    sum += other.sum;
    moment += other.moment;
  }
};

template <class View>
struct SumAreas {
  using Total = AreaTotal;
  static constexpr const char* kName = "area";
  View mesh;
  Vec3 origin;

  MG_HD void operator()(size_t triangle, AreaTotal& total) const {
    const Facet facet = facet_of(mesh, triangle);
    const double area = facet.area();
    total.merge({{area, area}, area, facet.corner_sum(origin) * area});
  }
};

template <class View>
struct RecordAreas {
  static constexpr const char* kName = "record_areas";
  View mesh;
  Recorder areas;

  MG_HD void operator()(size_t triangle) const { areas.record(triangle, facet_of(mesh, triangle).area()); }
};

template <class View>
struct BoundFacets {
  using Total = Box;
  static constexpr const char* kName = "bound_triangles";
  View mesh;

  MG_HD void operator()(size_t triangle, Box& box) const { box.merge(facet_of(mesh, triangle).bounds()); }
};

template <class Executor, class View>
AreaReport measure_area(Executor& executor, const View& mesh, bool percentiles) {
  if (mesh.triangle_count == 0) return {};
  // The first triangle is near the surface, which the box's centre is not if a stray vertex lies far away.
  const Vec3 origin = executor.reduce(1, BoundFacets<View>{mesh}).min;
  const AreaTotal total = executor.reduce(mesh.triangle_count, SumAreas<View>{mesh, origin});
  Samples samples(executor, percentiles, mesh.triangle_count);
  if (percentiles) executor.for_each(mesh.triangle_count, RecordAreas<View>{mesh, samples.recorder()});
  AreaReport report{total.sum, samples.summarize({total.range, total.sum, mesh.triangle_count})};
  if (total.sum > 0) report.centroid = origin + total.moment / (3 * total.sum);
  return report;
}

}  // namespace meshgauge
