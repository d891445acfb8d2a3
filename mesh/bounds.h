#pragma once

#include "core/error.h"
#include "core/geometry/summary.h"
#include "core/limits.h"
#include "mesh/view.h"

namespace meshgauge {

template <class View>
struct BoundVertices {
  using Total = Box;
  static constexpr const char* kName = "bounds";
  View mesh;

  MG_HD void operator()(size_t vertex, Box& box) const { box.add(mesh.position(vertex)); }
};

// Exporters leave collapsed triangles far from a model. They can't be seen, so they are no part of its size.
struct FacetBounds {
  Box of_all;
  Box with_area;

  MG_HD void merge(const FacetBounds& other) {
    of_all.merge(other.of_all);
    with_area.merge(other.with_area);
  }
  MG_HD void add(const Box& box, bool has_area) { merge({box, has_area ? box : Box()}); }

  // A point cloud is held as collapsed triangles, so if none has any area, all of them count.
  const Box& of_surface() const { return with_area.empty() ? of_all : with_area; }
};

// Unlike the box of the vertices, this leaves out those that no triangle uses.
template <class View>
struct BoundFacets {
  using Total = FacetBounds;
  static constexpr const char* kName = "bound_triangles";
  View mesh;

  MG_HD void operator()(size_t triangle, FacetBounds& bounds) const {
    const Facet facet = facet_of(mesh, triangle);
    bounds.add(facet.bounds(), facet.has_area());
  }
};

// Of a few triangles from all over the mesh, which most likely include no outlier.
template <class View>
struct BoundSampledFacets {
  using Total = Box;
  static constexpr const char* kName = "bound_sampled_triangles";
  static constexpr size_t kSamples = 64;
  View mesh;

  MG_HD void operator()(size_t sample, Box& box) const {
    box.merge(facet_of(mesh, (2 * sample + 1) * mesh.triangle_count / (2 * kSamples)).bounds());
  }
};

// The box around the bulk of the triangles if a few lie very far from it, and otherwise `of_all`.
template <class Executor, class View>
Box bulk_box_of(Executor& executor, const View& mesh, const Box& of_all) {
  if (mesh.triangle_count == 0) return of_all;
  const Box sampled = executor.reduce(BoundSampledFacets<View>::kSamples, BoundSampledFacets<View>{mesh});
  const bool has_outliers = sampled.diagonal() > 0 && 1024 * sampled.diagonal() < of_all.diagonal();
  return has_outliers ? sampled.grown(16 * sampled.diagonal()) : of_all;
}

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
