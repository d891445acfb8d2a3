// Shells: sets of triangles that are joined through shared vertices. Reports call them components.
#pragma once

#include "core/exec/disjoint_sets.h"
#include "core/exec/select.h"
#include "mesh/view.h"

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

// A key is one more than the number of the shell's least vertex. 0 is for a collapsed triangle.
struct KeyByShell {
  static constexpr const char* kName = "label_components";
  PackedView mesh;
  DisjointSets sets;
  uint64_t* keys;

  MG_HD void operator()(size_t index) const {
    const Triangle triangle = mesh.triangle(index);
    keys[index] = triangle.collapsed() ? 0 : sets.find(triangle.a) + 1U;
  }
};

template <class Executor>
struct Shells {
  BufferOf<Executor, uint32_t> parents;
  JoinCounts counts;

  DisjointSets sets() { return {parents.data()}; }
};

template <class Executor, class View>
Shells<Executor> find_shells(Executor& executor, const View& mesh) {
  Shells<Executor> shells{numbered(executor, mesh.vertex_count), {}};
  shells.counts = executor.reduce(mesh.triangle_count, JoinTriangleVertices<View>{mesh, shells.sets()});
  return shells;
}

}  // namespace meshgauge
