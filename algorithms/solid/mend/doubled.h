// Triangles on the same three vertices. Those that share edges form a group, which counts once unless that
// would open the surface. In a group that stays, copies that face both ways cancel, and go.
#pragma once

#include "algorithms/solid/flaws.h"
#include "algorithms/solid/mend/editable.h"
#include "mesh/duplicates.h"

namespace meshgauge {

// The last two arrays are by first triangle.
struct TriangleCopies {
  const uint32_t* firsts;
  uint32_t* counts;
  uint32_t* balances;  // Those that face as the first does, less the others. It wraps around.

  MG_HD bool has_several(size_t triangle) const { return counts[firsts[triangle]] > 1; }
  MG_HD bool cancels(size_t triangle) const { return balances[firsts[triangle]] == 0; }
};

struct CountCopies {
  static constexpr const char* kName = "count_copies";
  PackedView mesh;
  TriangleCopies copies;

  static MG_HD bool runs_upward(Triangle t) {
    return (t.a < t.b ? 1 : 0) + (t.b < t.c ? 1 : 0) + (t.c < t.a ? 1 : 0) == 2;
  }

  MG_HD void operator()(size_t index) const {
    const uint32_t first = copies.firsts[index];
    if (mesh.triangle(index).collapsed()) return;
    atomic_add(copies.counts + first, 1);
    atomic_add(copies.balances + first,
               runs_upward(mesh.triangle(index)) == runs_upward(mesh.triangle(first)) ? 1 : UINT32_MAX);
  }
};

struct CountUncancelled {
  using Total = Count;
  static constexpr const char* kName = "count_uncancelled";
  TriangleCopies copies;

  MG_HD void operator()(size_t triangle, Count& count) const {
    count.value += copies.cancels(triangle) ? 0 : 1;
  }
};

// Joins the groups at each edge. With `openings`, it instead adds up by group how much more open its edges
// would be without the extra copies. Those that stay may yet be turned, so only an odd number of them is
// open.
struct VisitDoubledEdges {
  static constexpr const char* kName = "doubled_edges";
  HalfEdgeList list;
  TriangleCopies copies;
  DisjointSets groups;
  uint32_t* openings;

  MG_HD void operator()(size_t entry) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    uint32_t member = kNone;
    uint32_t distinct = 0;
    for (size_t own = entry; own < entry + edge.triangles; ++own) {
      const uint32_t triangle = list.corners[own] / 3;
      if (copies.firsts[triangle] != triangle) continue;
      ++distinct;
      if (!copies.has_several(triangle)) continue;
      if (member != kNone && openings == nullptr) groups.join(member, triangle);
      member = triangle;
    }
    if (member == kNone || openings == nullptr) return;
    atomic_add(openings + groups.find(member), distinct % 2 - static_cast<uint32_t>(edge.imbalance()));
  }
};

struct DroppedDuplicates {
  Flaw doubled;
  Flaw two_sided;

  MG_HD void merge(const DroppedDuplicates& other) {
    doubled.merge(other.doubled);
    two_sided.merge(other.two_sided);
  }
};

struct DropCopies {
  using Total = DroppedDuplicates;
  static constexpr const char* kName = "drop_copies";
  PackedView mesh;
  TriangleCopies copies;
  DisjointSets groups;
  const uint32_t* openings;
  Triangle* triangles;

  MG_HD void operator()(size_t index, DroppedDuplicates& dropped) const {
    if (!copies.has_several(index)) return;
    const uint32_t first = copies.firsts[index];
    const bool counts_once = static_cast<int32_t>(openings[groups.find(first)]) <= 0;
    const bool cancels = !counts_once && copies.cancels(index);
    if (cancels || index != first) (cancels ? dropped.two_sided : dropped.doubled).add(facet_of(mesh, index));
    if (cancels || (counts_once && index != first)) triangles[index] = collapsed(mesh.triangle(index));
  }
};

template <class Executor>
DroppedDuplicates drop_duplicates(EditableSurface<Executor>& surface) {
  if (const EdgeTotal edges = surface->edges().total; edges.nonmanifold + edges.doubled == 0) return {};
  Executor& executor = surface->executor();
  const PackedView mesh = surface->view();
  const size_t count = mesh.triangle_count;
  BufferOf<Executor, uint32_t> firsts;
  if (count_duplicates(executor, count, SameVertices<PackedView>{mesh}, &firsts) == 0) return {};
  auto counts = executor.template filled<uint32_t>(count, 0);
  auto balances = executor.template filled<uint32_t>(count, 0);
  const TriangleCopies copies{firsts.data(), counts.data(), balances.data()};
  executor.for_each(count, CountCopies{mesh, copies});

  auto parents = numbered(executor, count);
  auto openings = executor.template filled<uint32_t>(count, 0);
  // A mesh that is two-sided throughout would cancel to nothing, so it counts once even if it is open.
  if (executor.reduce(count, CountUncancelled{copies}).value > 0) {
    const HalfEdgeList list = surface->edges().list();
    executor.for_each(list.size, VisitDoubledEdges{list, copies, {parents.data()}, nullptr});
    executor.for_each(list.size, VisitDoubledEdges{list, copies, {parents.data()}, openings.data()});
  }
  DroppedDuplicates dropped;
  surface.edit(0, [&](Triangle* triangles) {
    dropped = executor.reduce(count, DropCopies{mesh, copies, {parents.data()}, openings.data(), triangles});
  });
  return dropped;
}

}  // namespace meshgauge
