#pragma once

#include <optional>

#include "core/geometry/summary.h"
#include "mesh/view.h"

namespace meshgauge {

// Of doubled areas.
struct AreaTotal {
  Range range;
  double sum = 0;
  Vec3 moment{};

  MG_HD void merge(const AreaTotal& other) {
    range.merge(other.range);
    sum += other.sum;
    moment += other.moment;
  }

  double area() const { return sum / 2; }
  std::optional<Vec3> centroid() const { return sum > 0 ? std::optional(moment / (3 * sum)) : std::nullopt; }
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

// Nothing cancels here, so it needs no local origin.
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

}  // namespace meshgauge
