// The report's `topology` section.
#pragma once

#include "analysis/components.h"
#include "analysis/duplicates.h"
#include "analysis/edges.h"
#include "core/report.h"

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

// Each new vertex starts a loop and each join ends one. Partial totals may wrap around; the whole doesn't.
struct CountBoundaryLoops {
  using Total = Count;
  static constexpr const char* kName = "boundary_loops";
  HalfEdgeList list;
  DisjointSets sets;
  uint32_t* is_on_boundary;

  MG_HD void operator()(size_t entry, Count& loops) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    if (edge.triangles != 1) return;
    loops.value += 1 - atomic_exchange(is_on_boundary + edge.low, 1);
    loops.value += 1 - atomic_exchange(is_on_boundary + edge.high, 1);
    loops.value -= sets.join(edge.low, edge.high);
  }
};

template <class Executor>
uint64_t count_boundary_loops(Executor& executor, const Edges<Executor>& edges) {
  if (edges.total.boundary == 0) return 0;
  auto parents = numbered(executor, edges.valences.size());
  auto is_on_boundary = executor.template filled<uint32_t>(edges.valences.size(), 0);
  return executor
      .reduce(edges.keys.size(), CountBoundaryLoops{edges.list(), {parents.data()}, is_on_boundary.data()})
      .value;
}

// What the volume's caveat needs too. `used` vertices are in a triangle that isn't collapsed.
template <class Executor, class View>
TopologyReport measure_shells(Executor& executor, const View& mesh, const Edges<Executor>& edges,
                              uint64_t used) {
  const JoinCounts joined = find_components(executor, mesh).counts;
  TopologyReport report;
  report.components = used - joined.joins;
  report.collapsed_triangles = joined.collapsed_triangles;
  if (edges.total.irregular_vertices > 0) {
    BufferOf<Executor, uint32_t> fans;
    report.nonmanifold_vertices = count_nonmanifold_vertices(executor, mesh, edges, fans);
  }
  return report;
}

// All but `duplicate_vertices`, which a welded mesh needn't count.
template <class Executor, class View>
TopologyReport measure_topology(Executor& executor, const View& mesh, const Edges<Executor>& edges,
                                uint64_t used) {
  const EdgeTotal& total = edges.total;
  TopologyReport report = measure_shells(executor, mesh, edges, used);
  report.edges = total.edges;
  report.boundary_edges = total.boundary;
  report.nonmanifold_edges = total.nonmanifold;
  report.misoriented_edges = total.misoriented;
  report.boundary_loops = count_boundary_loops(executor, edges);
  report.unreferenced_vertices = mesh.vertex_count - used;
  // Duplicates share their edges, so without such an edge there are none to look for.
  if (total.nonmanifold + total.doubled > 0) {
    report.duplicate_triangles = count_duplicates(executor, mesh.triangle_count, SameVertices<View>{mesh});
  }
  report.euler = static_cast<int64_t>(used + mesh.triangle_count - report.collapsed_triangles - total.edges);
  report.watertight = total.watertight();
  report.manifold = report.nonmanifold_edges == 0 && report.nonmanifold_vertices == 0;
  report.oriented = total.oriented();
  if (report.manifold && report.oriented && total.edges > 0) {
    report.genus = (static_cast<int64_t>(2 * report.components - report.boundary_loops) - report.euler) / 2;
  }
  return report;
}

}  // namespace meshgauge
