// Makes the winding consistent. A patch is a set of triangles that are joined through edges with exactly two,
// which run opposite ways along them.
#pragma once

#include "algorithms/solid/flaws.h"
#include "algorithms/solid/mend/editable.h"
#include "core/exec/reduce_by_key.h"
#include "mesh/spatial/framed_mesh.h"

namespace meshgauge {

struct JoinPatches {
  static constexpr const char* kName = "join_patches";
  PackedView mesh;
  const uint32_t* partners;
  DisjointSets patches;

  MG_HD void operator()(size_t triangle) const {
    for (uint32_t corner = corner_of(triangle, 0); corner <= corner_of(triangle, 2); ++corner) {
      const uint32_t partner = other_half_edge(mesh, partners, corner);
      if (partner != kNone && mesh.vertex_at(partner) != mesh.vertex_at(corner))
        patches.join(corner / 3, partner / 3);
    }
  }
};

// The parents of the sets.
template <class Executor>
BufferOf<Executor, uint32_t> join_patches(Surface<Executor>& surface) {
  const PackedView& mesh = surface.view();
  auto parents = numbered(surface.executor(), mesh.triangle_count);
  surface.executor().for_each(mesh.triangle_count,
                              JoinPatches{mesh, surface.edge_partners(), {parents.data()}});
  return parents;
}

// By patch: the length of its misoriented edges, less that of its open ones. The sums are whole numbers, so
// their order doesn't matter, and they wrap around.
struct WeighPatchBorders {
  static constexpr const char* kName = "weigh_patch_borders";
  FramedMesh surface;
  HalfEdgeList list;
  DisjointSets patches;
  uint32_t* balances;

  MG_HD void operator()(size_t entry) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    if (edge.triangles != 1 && !edge.misoriented()) return;
    const auto weight =
        static_cast<uint32_t>(1 + 1024 * length(surface.position(edge.high) - surface.position(edge.low)));
    for (size_t own = entry; own < entry + edge.triangles; ++own)
      atomic_add(balances + patches.find(list.corners[own] / 3), edge.triangles == 1 ? 0 - weight : weight);
  }
};

// Member 2t is triangle t as it is, and 2t + 1 is that turned over.
struct SidedSets {
  DisjointSets sets;

  MG_HD uint32_t first_triangle(size_t triangle) const {
    return sets.find(static_cast<uint32_t>(2 * triangle)) / 2;
  }

  // Never in a one-sided surface, such as a Moebius strip.
  MG_HD bool opposes_first(size_t triangle) const {
    return sets.find(static_cast<uint32_t>(2 * triangle)) % 2 == 1;
  }
};

struct JoinSides {
  static constexpr const char* kName = "join_sides";
  FramedMesh surface;
  const uint32_t* partners;
  DisjointSets patches;
  const uint32_t* balances;
  DisjointSets sides;

  // Two open pieces that meet at an angle along a small part of their rims say nothing of each other's
  // winding.
  MG_HD bool only_touch(uint32_t one, uint32_t other) const {
    const auto is_mostly_open = [&](uint32_t own) {
      return static_cast<int32_t>(balances[patches.find(own)]) < 0;
    };
    return is_mostly_open(one) && is_mostly_open(other) &&
           dot(surface.facet(one).normal(), surface.facet(other).normal()) > -0.5;
  }

  MG_HD void operator()(size_t triangle) const {
    const auto own = static_cast<uint32_t>(triangle);
    for (uint32_t corner = 3 * own; corner < 3 * own + 3; ++corner) {
      const uint32_t partner = other_half_edge(surface.mesh, partners, corner);
      if (partner == kNone) continue;
      const uint32_t opposed = surface.mesh.vertex_at(corner) == surface.mesh.vertex_at(partner) ? 1 : 0;
      if (opposed == 1 && only_touch(own, partner / 3)) continue;
      sides.join(2 * own, partner / 3 * 2 + opposed);
      sides.join(2 * own + 1, partner / 3 * 2 + 1 - opposed);
    }
  }
};

struct KeyBySidedSet {
  static constexpr const char* kName = "label_sided_sets";
  SidedSets sides;
  uint64_t* keys;

  MG_HD void operator()(size_t triangle) const { keys[triangle] = sides.first_triangle(triangle); }
};

struct SumAgreeingAreas {
  using Total = Series;
  static constexpr const char* kName = "agreeing_areas";
  PackedView mesh;
  SidedSets sides;

  MG_HD void operator()(size_t triangle, Series& areas) const {
    areas.add(facet_of(mesh, triangle).area() * (sides.opposes_first(triangle) ? -1 : 1));
  }
};

struct FlipMinority {
  using Total = Flaw;
  static constexpr const char* kName = "flip_minority";
  PackedView mesh;
  SidedSets sides;
  const uint64_t* keys;
  const Series* agreeing_areas;
  size_t set_count;
  Triangle* triangles;

  MG_HD void operator()(size_t index, Flaw& flipped) const {
    const uint32_t key = sides.first_triangle(index);
    const size_t set = partition_point(0, set_count, [&](size_t other) { return keys[other] < key; });
    if (sides.opposes_first(index) == (agreeing_areas[set].sum < 0)) return;
    triangles[index] = mesh.triangle(index).reversed();
    flipped.add(facet_of(mesh, index));
  }
};

// Where patches meet at misoriented edges, flips the minority by area to agree with the rest.
template <class Executor>
Flaw orient_patches(EditableSurface<Executor>& surface, const UnitFrame& frame) {
  if (surface->edges().total.misoriented == 0) return {};
  Executor& executor = surface->executor();
  const PackedView mesh = surface->view();
  const size_t count = mesh.triangle_count;
  auto patches = join_patches(*surface);
  auto balances = executor.template filled<uint32_t>(count, 0);
  const HalfEdgeList list = surface->edges().list();
  executor.for_each(list.size, WeighPatchBorders{{mesh, frame}, list, {patches.data()}, balances.data()});
  auto parents = numbered(executor, 2 * count);
  const SidedSets sides{{parents.data()}};
  executor.for_each(
      count,
      JoinSides{{mesh, frame}, surface->edge_partners(), {patches.data()}, balances.data(), sides.sets});
  auto keys = executor.template allocate<uint64_t>(count);
  executor.for_each(count, KeyBySidedSet{sides, keys.data()});
  const auto areas = reduce_by_key(executor, std::move(keys), numbered(executor, count), bits_for(count),
                                   SumAgreeingAreas{mesh, sides});
  Flaw flipped;
  surface.edit(0, [&](Triangle* triangles) {
    flipped = executor.reduce(count, FlipMinority{mesh, sides, areas.keys.data(), areas.totals.data(),
                                                  areas.keys.size(), triangles});
  });
  return flipped;
}

}  // namespace meshgauge
