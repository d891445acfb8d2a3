// The rims of a surface: the edges that its triangles run along more often one way than the other.
#pragma once

#include "surface/surface.h"

namespace meshgauge {

// The way that the triangles run.
struct RimEdge {
  uint32_t from, to;
};

struct ListRims {
  using Total = Count;
  static constexpr const char* kName = "list_rims";
  HalfEdgeList list;
  RimEdge* rims = nullptr;

  MG_HD void operator()(size_t entry, Count& count) const {
    if (list.starts_edge(entry)) count.value += list.edge_at(entry).imbalance();
  }
  MG_HD void emit(size_t entry, Count before) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    const RimEdge rim =
        2 * edge.upward > edge.triangles ? RimEdge{edge.low, edge.high} : RimEdge{edge.high, edge.low};
    for (size_t copy = 0; copy < edge.imbalance(); ++copy) rims[before.value + copy] = rim;
  }
};

// An edge comes once for each triangle too many. As many then arrive at a vertex as leave it.
template <class Executor>
BufferOf<Executor, RimEdge> list_rims(Surface<Executor>& surface) {
  const Edges<Executor>& edges = surface.edges();
  if (edges.total.boundary == 0 && edges.total.oriented()) return {};
  Executor& executor = surface.executor();
  const auto scan = executor.scan(edges.keys.size(), ListRims{edges.list()});
  auto rims = executor.template allocate<RimEdge>(scan.total.value);
  executor.emit(scan, ListRims{edges.list(), rims.data()});
  return rims;
}

}  // namespace meshgauge
