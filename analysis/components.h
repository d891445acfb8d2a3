// Sets of triangles that are joined through shared vertices.
#pragma once

#include "analysis/disjoint_sets.h"
#include "analysis/select.h"
#include "analysis/view.h"

namespace meshgauge {

struct JoinCounts {
  uint64_t joins = 0;
  uint64_t collapsed_triangles = 0;

  MG_HD void merge(const JoinCounts& other) {
    joins += other.joins;
    collapsed_triangles += other.collapsed_triangles;
  }
};

template <class View>
struct JoinTriangleVertices {
  using Total = JoinCounts;
  static constexpr const char* kName = "components";
  View mesh;
  DisjointSets sets;

  MG_HD void operator()(size_t index, JoinCounts& counts) const {
    const Triangle triangle = mesh.triangle(index);
    if (triangle.collapsed()) {
      ++counts.collapsed_triangles;
      return;
    }
    counts.joins += sets.join(triangle.a, triangle.b);
    counts.joins += sets.join(triangle.a, triangle.c);
  }
};

template <class Executor>
struct Components {
  BufferOf<Executor, uint32_t> parents;
  JoinCounts counts;

  DisjointSets sets() { return {parents.data()}; }
};

template <class Executor, class View>
Components<Executor> find_components(Executor& executor, const View& mesh) {
  Components<Executor> components{numbered(executor, mesh.vertex_count), {}};
  components.counts =
      executor.reduce(mesh.triangle_count, JoinTriangleVertices<View>{mesh, components.sets()});
  return components;
}

}  // namespace meshgauge
