// The fans of triangles at each vertex. One with several is non-manifold.
#pragma once

#include "core/exec/disjoint_sets.h"
#include "mesh/surface/edges.h"

namespace meshgauge {

// Every corner at an irregular vertex is in the list, so only those need a set.
struct StartFans {
  static constexpr const char* kName = "start_fans";
  const uint32_t* corners;
  uint32_t* parents;

  MG_HD void operator()(size_t entry) const { parents[corners[entry]] = corners[entry]; }
};

// Joins the corners at an irregular vertex whose triangles share an edge there.
template <class View>
struct JoinFans {
  static constexpr const char* kName = "join_fans";
  View mesh;
  HalfEdgeList list;
  const uint8_t* is_irregular;
  DisjointSets sets;

  MG_HD void join_at(uint32_t corner, uint32_t other_half_edge) const {
    const uint32_t vertex = mesh.vertex_at(corner);
    if (is_irregular[vertex] == 0) return;
    sets.join(corner,
              mesh.vertex_at(other_half_edge) == vertex ? other_half_edge : next_corner(other_half_edge));
  }

  MG_HD void operator()(size_t entry) const {
    if (list.starts_edge(entry)) return;
    join_at(list.corners[entry], list.corners[entry - 1]);
    join_at(next_corner(list.corners[entry]), list.corners[entry - 1]);
  }
};

template <class View>
struct CountFans {
  using Total = Count;  // Of vertices with more than one.
  static constexpr const char* kName = "count_fans";
  View mesh;
  const uint32_t* corners;
  const uint8_t* is_irregular;
  const uint32_t* parents;
  uint32_t* fans;

  MG_HD void operator()(size_t entry, Count& count) const {
    const uint32_t corner = corners[entry];
    const uint32_t vertex = mesh.vertex_at(corner);
    if (is_irregular[vertex] != 0 && parents[corner] == corner && atomic_add(fans + vertex, 1) == 1) {
      ++count.value;
    }
  }
};

// `fans` gets the number of fans at each irregular vertex, and 0 elsewhere.
template <class Executor, class View>
uint64_t count_nonmanifold_vertices(Executor& executor, const View& mesh, const Edges<Executor>& edges,
                                    BufferOf<Executor, uint32_t>& fans) {
  const HalfEdgeList list = edges.list();
  const uint8_t* is_irregular = edges.is_irregular.data();
  fans = executor.template filled<uint32_t>(mesh.vertex_count, 0);
  auto parents = executor.template allocate<uint32_t>(3 * mesh.triangle_count);
  executor.for_each(list.size, StartFans{list.corners, parents.data()});
  executor.for_each(list.size, JoinFans<View>{mesh, list, is_irregular, {parents.data()}});
  return executor
      .reduce(list.size, CountFans<View>{mesh, list.corners, is_irregular, parents.data(), fans.data()})
      .value;
}

}  // namespace meshgauge
