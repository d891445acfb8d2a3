#pragma once

#include "algorithms/measure/request.h"
#include "mesh/duplicates.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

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

struct TopologySection {
  static constexpr Field kField{"topology", "How the triangles are joined."};
  static constexpr Needs kNeeds = needs::kEdges | needs::kShells;

  EdgeTotal edges;
  ShellCounts shells;
  uint64_t boundary_loops = 0;
  uint64_t unreferenced_vertices = 0;
  uint64_t duplicate_vertices = 0;
  uint64_t duplicate_triangles = 0;
  int64_t euler = 0;

  bool manifold() const { return edges.nonmanifold == 0 && shells.nonmanifold_vertices == 0; }

  std::optional<uint64_t> genus() const {
    if (!manifold() || !edges.oriented() || edges.edges == 0) return std::nullopt;
    const int64_t doubled = static_cast<int64_t>(2 * shells.shells - boundary_loops) - euler;
    MG_ASSERT(doubled >= 0 && doubled % 2 == 0);
    return doubled / 2;
  }

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"edges", "Distinct edges of triangles."}, edges.edges);
      out.add({"boundary_edges", "Edges with one triangle."}, edges.boundary);
      out.add({"nonmanifold_edges", "Edges with more than two."}, edges.nonmanifold);
      out.add({"misoriented_edges", "Edges whose two triangles run along them the same way."},
              edges.misoriented);
      out.add({"boundary_loops", "Connected sets of boundary edges."}, boundary_loops);
      out.add({"nonmanifold_vertices", "Vertices with more than one fan."}, shells.nonmanifold_vertices);
      out.add({"components", "Sets of triangles that are joined through vertices."}, shells.shells);
      out.add({"unreferenced_vertices", "Vertices in no triangle that isn't collapsed."},
              unreferenced_vertices);
      out.add({"collapsed_triangles", "Triangles that name a vertex twice."}, shells.collapsed_triangles);
      out.add({"duplicate_vertices", "Vertices at the position of an earlier one."}, duplicate_vertices);
      out.add({"duplicate_triangles", "Triangles on the vertices of an earlier one."}, duplicate_triangles);
      out.add({"euler", "Used vertices, less edges, plus triangles."}, euler);
      out.add({"watertight", "Whether every edge has exactly two triangles."}, edges.watertight());
      out.add({"manifold", "Whether no edge and no vertex is non-manifold."}, manifold());
      out.add({"oriented", "Whether neighbouring triangles are wound alike."}, edges.oriented());
      out.add({"genus", "The handles of all components, if they are manifold and oriented."}, genus());
    });
  }

  template <class Executor, class View>
  static TopologySection measure(Surface<Executor, View>& surface, const Request& /*request*/) {
    Executor& executor = surface.executor();
    const View& mesh = surface.view();
    const uint64_t used = surface.valences().count;
    TopologySection section{surface.edges().total, surface.shell_counts()};
    section.boundary_loops = count_boundary_loops(executor, surface.edges());
    section.unreferenced_vertices = mesh.vertex_count - used;
    if (!surface.welding().was_done) {
      section.duplicate_vertices = count_duplicates(executor, mesh.vertex_count, SamePosition<View>{mesh});
    }
    // Duplicates share their edges, so without such an edge there are none to look for.
    if (section.edges.nonmanifold + section.edges.doubled > 0) {
      section.duplicate_triangles = count_duplicates(executor, mesh.triangle_count, SameVertices<View>{mesh});
    }
    const uint64_t triangles = mesh.triangle_count - section.shells.collapsed_triangles;
    section.euler = static_cast<int64_t>(used + triangles - section.edges.edges);
    return section;
  }
};

}  // namespace meshgauge
