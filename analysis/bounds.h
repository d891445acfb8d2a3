#pragma once

#include "analysis/view.h"
#include "core/error.h"
#include "core/limits.h"
#include "geometry/summary.h"

namespace meshgauge {

template <class View>
struct BoundVertices {
  using Total = Box;
  static constexpr const char* kName = "bounds";
  View mesh;

  MG_HD void operator()(size_t vertex, Box& box) const { box.add(mesh.position(vertex)); }
};

// Unlike the box of the vertices, this leaves out those that no triangle uses.
template <class View>
struct BoundFacets {
  using Total = Box;
  static constexpr const char* kName = "bound_triangles";
  View mesh;

  MG_HD void operator()(size_t triangle, Box& box) const { box.merge(facet_of(mesh, triangle).bounds()); }
};

template <class View>
struct SquaredDistancesFrom {
  using Total = Range;
  static constexpr const char* kName = "radius";
  View mesh;
  Vec3 center;

  MG_HD void operator()(size_t vertex, Range& range) const {
    range.add(squared_length(mesh.position(vertex) - center));
  }
};

// Refuses a mesh so small that products of its coordinates would underflow.
template <class Executor, class View>
Box bounding_box(Executor& executor, const View& mesh) {
  const Box box = executor.reduce(mesh.vertex_count, BoundVertices<View>{mesh});
  if (!box.empty() && box.min != box.max && box.diagonal() < limits::kSmallestDiagonal) {
    throw Error(ErrorCode::kLimit, "the mesh is smaller than the limit of 1e-50 across");
  }
  return box;
}

template <class Executor, class View>
Box surface_box(Executor& executor, const View& mesh) {
  return executor.reduce(mesh.triangle_count, BoundFacets<View>{mesh});
}

template <class Executor, class View>
double bounding_radius(Executor& executor, const View& mesh, const Box& box) {
  if (box.empty()) return 0;
  return sqrt(executor.reduce(mesh.vertex_count, SquaredDistancesFrom<View>{mesh, box.center()}).max);
}

}  // namespace meshgauge
