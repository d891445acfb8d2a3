// Triangles on the same three vertices. Those that share edges form a group, which counts once unless that
// would open the surface. In a group that stays, copies that face both ways cancel, and leave the
// surface. They are a two-sided sheet, or a wall that two bodies share.
#pragma once

#include "algorithms/solid/flaws.h"
#include "algorithms/solid/mend/editable.h"
#include "algorithms/solid/mend/polygon_copies.h"
#include "algorithms/solid/mend/take_excerpt.h"
#include "mesh/duplicates.h"

namespace meshgauge {

// The outline of a polygon that has a copy has such edges: with more than two triangles, or folded flat.
struct MarkCrowdedAndFoldedEdges {
  using Total = Count;
  static constexpr const char* kName = "mark_folds";
  FramedMesh surface;
  const uint32_t* partners;
  uint32_t* vertex_marks;

  MG_HD bool is_folded(uint32_t corner, Vec3 normal) const {
    const Vec3 other = surface.facet(partners[corner] / 3).scaled_normal();
    const double product = dot(normal, other);
    return product < 0 && product * product > 0.25 * squared_length(normal) * squared_length(other) &&
           surface.mesh.vertex_at(corner) !=
               surface.mesh.vertex_at(other_half_edge(surface.mesh, partners, corner));
  }

  MG_HD void operator()(size_t triangle, Count& folds) const {
    const Vec3 normal = surface.facet(triangle).scaled_normal();
    for (uint32_t corner = corner_of(triangle, 0); corner <= corner_of(triangle, 2); ++corner) {
      if (partners[corner] == kNone || (partners[corner] != corner && !is_folded(corner, normal))) continue;
      folds.value += partners[corner] != corner ? 1 : 0;
      shared_store(vertex_marks + surface.mesh.vertex_at(corner), 1);
      shared_store(vertex_marks + surface.mesh.vertex_at(next_corner(corner)), 1);
    }
  }
};

struct ApplyEdits {
  static constexpr const char* kName = "apply_edits";
  const TriangleEdit* edits;
  Triangle* triangles;

  MG_HD void operator()(size_t edit) const { triangles[edits[edit].triangle] = edits[edit].corners; }
};

template <class Executor>
void match_polygon_copies(EditableSurface<Executor>& surface, const UnitFrame& frame) {
  Executor& executor = surface->executor();
  const FramedMesh framed{surface->view(), frame};
  const size_t count = framed.mesh.triangle_count;
  auto marks = executor.template filled<uint32_t>(framed.mesh.vertex_count, 0);
  const Count folds =
      executor.reduce(count, MarkCrowdedAndFoldedEdges{framed, surface->edge_partners(), marks.data()});
  if (folds.value + surface->edges().total.nonmanifold < 4) return;
  const auto chosen = select_items(executor, count, HasMarkedVertices{framed.mesh, marks.data(), 3});
  const auto edits = executor.template upload<TriangleEdit>(
      split_copies_alike(Excerpt(download_rows(executor, WriteExcerpt{framed}, chosen))));
  if (edits.empty()) return;
  surface.edit(
      0, [&](Triangle* triangles) { executor.for_each(edits.size(), ApplyEdits{edits.data(), triangles}); });
}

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
  uint8_t* is_two_sided;
  Triangle* cancelled;

  MG_HD void operator()(size_t index, DroppedDuplicates& dropped) const {
    if (!copies.has_several(index)) return;
    const uint32_t first = copies.firsts[index];
    const bool counts_once = static_cast<int32_t>(openings[groups.find(first)]) <= 0;
    const bool cancels = !counts_once && copies.cancels(index);
    if (cancels || index != first) (cancels ? dropped.two_sided : dropped.doubled).add(facet_of(mesh, index));
    if (cancels || (counts_once && index != first)) triangles[index] = collapsed(mesh.triangle(index));
    if (index == first && copies.cancels(index) && !cancels) is_two_sided[index] = 1;
    if (index == first && cancels) cancelled[index] = mesh.triangle(index);
  }
};

// Both are by triangle, and empty unless there were duplicates.
template <class Executor>
struct TwoSided {
  BufferOf<Executor, uint8_t> stayed;      // 1 for a triangle that stands for its back side too.
  BufferOf<Executor, Triangle> cancelled;  // The first of each such set of copies, and collapsed elsewhere.
};

template <class Executor>
DroppedDuplicates drop_duplicates(EditableSurface<Executor>& surface, TwoSided<Executor>& two_sided) {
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
  two_sided = {executor.template filled<uint8_t>(count, 0), executor.template filled<Triangle>(count, 0)};
  DroppedDuplicates dropped;
  surface.edit(0, [&](Triangle* triangles) {
    dropped = executor.reduce(count, DropCopies{mesh,
                                                copies,
                                                {parents.data()},
                                                openings.data(),
                                                triangles,
                                                two_sided.stayed.data(),
                                                two_sided.cancelled.data()});
  });
  return dropped;
}

}  // namespace meshgauge
