// The boundary of a surface, in the algebraic sense: the edges that its triangles run along more often one
// way than the other. That includes unbalanced non-manifold edges.
#pragma once

#include "mesh/surface/surface.h"

namespace meshgauge {

// Directed as most of its triangles run.
struct BoundaryEdge {
  uint32_t from, to;
};

struct ListBoundaryEdges {
  using Total = Count;
  static constexpr const char* kName = "list_boundary_edges";
  HalfEdgeList list;
  BoundaryEdge* boundary_edges = nullptr;

  MG_HD void operator()(size_t entry, Count& count) const {
    if (list.starts_edge(entry)) count.value += list.edge_at(entry).imbalance();
  }
  MG_HD void emit(size_t entry, Count before) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    const BoundaryEdge boundary_edge = 2 * edge.upward > edge.triangles ? BoundaryEdge{edge.low, edge.high}
                                                                        : BoundaryEdge{edge.high, edge.low};
    for (size_t copy = 0; copy < edge.imbalance(); ++copy)
      boundary_edges[before.value + copy] = boundary_edge;
  }
};

// An edge is listed once for each unmatched triangle, so as many edges arrive at a vertex as leave it.
template <class Executor>
BufferOf<Executor, BoundaryEdge> list_boundary_edges(Surface<Executor>& surface) {
  const Edges<Executor>& edges = surface.edges();
  if (edges.total.boundary == 0 && edges.total.oriented()) return {};
  Executor& executor = surface.executor();
  const auto scan = executor.scan(edges.keys.size(), ListBoundaryEdges{edges.list()});
  auto boundary_edges = executor.template allocate<BoundaryEdge>(scan.total.value);
  executor.emit(scan, ListBoundaryEdges{edges.list(), boundary_edges.data()});
  return boundary_edges;
}

}  // namespace meshgauge
