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
MG_HD Triangle read_once(const View& mesh, size_t triangle) {
  return mesh.triangle(triangle);
}

#ifdef __CUDA_ARCH__
// Indices that are marked as read once leave the GPU's cache to the positions, which neighbours need again.
MG_HD Triangle read_once(const PackedView& mesh, size_t triangle) {
  const Triangle* own = mesh.triangles + triangle;
  return {__ldcs(&own->a), __ldcs(&own->b), __ldcs(&own->c)};
}
#endif

// Sums doubled areas. Nothing cancels here, so it needs no local origin.
template <class View>
struct SumAreas {
  using Total = AreaTotal;
  static constexpr const char* kName = "area";
  View mesh;

  MG_HD Triangle fetch(size_t triangle) const { return read_once(mesh, triangle); }
  MG_HD Facet gather(Triangle corners) const { return facet_of(mesh, corners); }
  MG_HD Facet gather(size_t triangle) const { return facet_of(mesh, triangle); }
  MG_HD void operator()(size_t triangle, AreaTotal& total) const { (*this)(gather(triangle), total); }
  MG_HD void operator()(const Facet& facet, AreaTotal& total) const {
    const double doubled = length(facet.scaled_normal());
    total.merge({{doubled, doubled}, doubled, (facet.a + facet.b + facet.c) * doubled});
  }
};

template <class View>
struct RecordAreas {
  static constexpr const char* kName = "record_areas";
  View mesh;
  Recorder values;

  MG_HD void operator()(size_t triangle) const { values.record(triangle, facet_of(mesh, triangle).area()); }
};

template <class Executor, class View>
AreaReport measure_area(Executor& executor, const View& mesh, bool percentiles) {
  if (mesh.triangle_count == 0) return {};
  const AreaTotal total = executor.reduce(mesh.triangle_count, SumAreas<View>{mesh});
  const Series areas{{total.range.min / 2, total.range.max / 2}, total.sum / 2, mesh.triangle_count};
  AreaReport report{areas.sum,
                    summarize(executor, areas, percentiles, mesh.triangle_count, RecordAreas<View>{mesh})};
  if (total.sum > 0) report.centroid = total.moment / (3 * total.sum);
  return report;
}

}  // namespace meshgauge
