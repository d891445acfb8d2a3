// Refuses the collapses that would add to the pairs of triangles that intersect, or to those that cross. A
// mesh without any gets none, and a flawed one keeps at most what it had.
#pragma once

#include "algorithms/simplify/proposals.h"
#include "core/geometry/triangle_intersection.h"
#include "mesh/spatial/bvh_build.h"

namespace meshgauge {

// After the mesh's own triangles, this lists those that are proposed.
struct ListNewTriangles {
  using Total = Count;
  static constexpr const char* kName = "list_new_triangles";
  PackedView mesh;
  Proposals proposals;
  Triangle* triangles = nullptr;
  uint32_t* owners = nullptr;

  MG_HD bool is_new(size_t face) const {
    return proposals.changes(face) && !proposals.triangles[face].collapsed();
  }
  MG_HD void operator()(size_t face, Count& count) const { count.value += is_new(face) ? 1 : 0; }
  MG_HD void emit(size_t face, Count before) const {
    triangles[face] = mesh.triangle(face);
    owners[face] = proposals.changes(face) ? proposals.owners[face] : kNone;
    if (!is_new(face)) return;
    triangles[mesh.triangle_count + before.value] = proposals.triangles[face];
    owners[mesh.triangle_count + before.value] = proposals.owners[face];
  }
};

// Of one winner's faces, before or after its collapse.
struct PairCounts {
  uint32_t pairs;
  uint32_t crossing;
};

// An item is an old or a new triangle. The old ones matter only where the new ones intersect something.
struct CountCollisions {
  static constexpr const char* kName = "count_collisions";
  static constexpr bool kIsSlow = true;
  static constexpr uint64_t kMaxSteps = 1 << 15;
  PackedView both;
  size_t first_new;
  const uint32_t* owners;
  Bvh bvh;
  UnitFrame frame;
  double min_crossing_depth;
  uint32_t* is_refused;
  PairCounts* of_new;
  PairCounts* of_old;  // Null while the new ones are counted.

  MG_HD void operator()(size_t item) const {
    const bool is_new = of_old == nullptr;
    const size_t own = is_new ? first_new + item : item;
    const uint32_t winner = owners[own];
    if (winner == kNone || (!is_new && of_new[winner].pairs == 0)) return;
    const Facet facet = facet_of(both, own);
    if (is_collinear(facet)) return;
    PairCounts* counts = (is_new ? of_new : of_old) + winner;
    const Box box = frame.local(facet).bounds();
    uint64_t steps = 0;
    const auto visit = [&](uint32_t place) {
      const uint32_t other = bvh.triangles[place];
      const bool is_other_new = other >= first_new;
      // Within one collapse, old meets only old and new only new, and each pair counts once.
      if (owners[other] == winner && (is_other_new != is_new || other <= own)) return true;
      const Facet other_facet = facet_of(both, size_t{other});
      if (!other_facet.bounds().overlaps(facet.bounds()) || is_collinear(other_facet) ||
          !is_intersecting_pair(facet, both.triangle(own), other_facet, both.triangle(other)))
        return steps < kMaxSteps;
      // Two collapses that have to do with each other take turns, so that each can count on the other's old
      // faces.
      if (owners[other] != kNone && owners[other] != winner)
        shared_store(is_refused + greater(winner, owners[other]), 1);
      if (is_other_new && owners[other] != winner) return true;
      atomic_add(&counts->pairs, 1);
      if (pass_through_each_other(facet, other_facet, min_crossing_depth)) atomic_add(&counts->crossing, 1);
      return steps < kMaxSteps;
    };
    const Slab plane = thin_slab(frame.local(facet), 2);
    const Slab across = thin_slab(frame.local(facet), 1);
    const bool is_sliver = facet.is_sliver();
    const auto enters = [&](uint32_t node, int child) {
      const FloatBox& other = bvh.nodes[node].boxes[child];
      return other.widened().overlaps(box) && !other.misses(plane) && !(is_sliver && other.misses(across));
    };
    bvh.search(enters, visit, steps);
    // A search that was cut short proves nothing.
    if (steps >= kMaxSteps && is_new) atomic_or(&counts->pairs, 1U << 30);
  }

  static MG_HD Slab thin_slab(const Facet& facet, int axis) {
    const Axes axes = axes_along(facet);
    const Slab exact = Slab::around(facet, axis == 1 ? axes.y : axes.z);
    return {exact.axis, {exact.range.min - 0x1p-40, exact.range.max + 0x1p-40}};
  }
};

// An item is a winner.
struct BanCollisions {
  static constexpr const char* kName = "ban_collisions";
  Proposals proposals;
  Candidates candidates;
  const PairCounts* of_new;
  const PairCounts* of_old;

  MG_HD void operator()(size_t winner) const {
    if (proposals.is_refused[winner] != 0 ||
        (of_new[winner].pairs <= of_old[winner].pairs && of_new[winner].crossing <= of_old[winner].crossing))
      return;
    const uint32_t vertex = proposals.winners[winner];
    proposals.is_refused[winner] = 1;
    candidates.bans[vertex] |= Candidates::ban_of(candidates.targets[vertex]);
    candidates.targets[vertex] = kNone;
  }
};

// `box` is that of the bulk of the triangles.
template <class Executor>
void refuse_collisions(Executor& executor, const PackedView& mesh, const Box& box, const UnitFrame& frame,
                       double min_crossing_depth, const Proposals& proposals, size_t winners,
                       const Candidates& candidates) {
  const auto scan = executor.scan(mesh.triangle_count, ListNewTriangles{mesh, proposals});
  auto triangles = executor.template allocate<Triangle>(mesh.triangle_count + scan.total.value);
  auto owners = executor.template allocate<uint32_t>(triangles.size());
  executor.emit(scan, ListNewTriangles{mesh, proposals, triangles.data(), owners.data()});
  const PackedView both{mesh.positions, triangles.data(), mesh.vertex_count, triangles.size()};
  const BuiltBvh<Executor> bvh(executor, both, box, frame, BvhDetail::kAabbsOnly);
  auto of_new = executor.template filled<PairCounts>(winners, 0);
  auto of_old = executor.template filled<PairCounts>(winners, 0);
  CountCollisions count{both,  mesh.triangle_count, owners.data(),        bvh.view(BvhDetail::kAabbsOnly),
                        frame, min_crossing_depth,  proposals.is_refused, of_new.data()};
  executor.for_each(scan.total.value, count);
  count.of_old = of_old.data();
  executor.for_each(mesh.triangle_count, count);
  executor.for_each(winners, BanCollisions{proposals, candidates, of_new.data(), of_old.data()});
}

}  // namespace meshgauge
