#pragma once

#include "core/error.h"
#include "core/limits.h"
#include "geometry/summary.h"
#include "mesh/view.h"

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

// Refuses a mesh so small that products of its coordinates would underflow.
template <class Executor, class View>
Box bounding_box(Executor& executor, const View& mesh) {
  const Box box = executor.reduce(mesh.vertex_count, BoundVertices<View>{mesh});
  if (!box.empty() && box.min != box.max && box.diagonal() < limits::kSmallestDiagonal) {
    throw Error(ErrorCode::kLimit, "the mesh is smaller than the limit of 1e-50 across");
  }
  return box;
}

}  // namespace meshgauge
