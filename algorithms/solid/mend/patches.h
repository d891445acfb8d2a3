// Patches: sets of triangles that are joined through edges with exactly two.
#pragma once

#include "algorithms/solid/flaws.h"
#include "algorithms/solid/mend/editable.h"
#include "core/exec/reduce_by_key.h"

namespace meshgauge {

// With two sides, member 2t is triangle t as it is, and 2t + 1 is that turned over.
struct Patches {
  DisjointSets sets;
  uint32_t sides;

  MG_HD uint32_t root(size_t triangle) const { return sets.find(static_cast<uint32_t>(triangle * sides)); }
  MG_HD uint32_t first_triangle(size_t triangle) const { return root(triangle) / sides; }

  // Never in a one-sided patch, such as a Moebius strip.
  MG_HD bool opposes_first(size_t triangle) const { return root(triangle) % sides == 1; }
};

struct JoinPatches {
  static constexpr const char* kName = "join_patches";
  PackedView mesh;
  const uint32_t* partners;
  Patches patches;

  MG_HD void operator()(size_t triangle) const {
    const auto own = static_cast<uint32_t>(triangle);
    for (uint32_t corner = 3 * own; corner < 3 * own + 3; ++corner) {
      const uint32_t partner = partners[corner];
      if (partner == kNone || partner == corner) continue;
      if (patches.sides == 1) {
        patches.sets.join(own, partner / 3);
        continue;
      }
      const Triangle here = triangle_from(mesh, corner);
      const Triangle there = triangle_from(mesh, partner);
      const uint32_t opposed = here.a == there.a && here.b == there.b ? 1 : 0;
      patches.sets.join(2 * own, partner / 3 * 2 + opposed);
      patches.sets.join(2 * own + 1, partner / 3 * 2 + 1 - opposed);
    }
  }
};

struct KeyByPatch {
  static constexpr const char* kName = "label_patches";
  Patches patches;
  uint64_t* keys;

  MG_HD void operator()(size_t triangle) const { keys[triangle] = patches.first_triangle(triangle); }
};

// The parents of the sets.
template <class Executor>
BufferOf<Executor, uint32_t> join_patches(Surface<Executor>& surface, uint32_t sides) {
  const PackedView& mesh = surface.view();
  auto parents = numbered(surface.executor(), sides * mesh.triangle_count);
  surface.executor().for_each(mesh.triangle_count,
                              JoinPatches{mesh, surface.edge_partners(), {{parents.data()}, sides}});
  return parents;
}

struct SumAgreeingAreas {
  using Total = Series;
  static constexpr const char* kName = "agreeing_areas";
  PackedView mesh;
  Patches patches;

  MG_HD void operator()(size_t triangle, Series& areas) const {
    areas.add(facet_of(mesh, triangle).area() * (patches.opposes_first(triangle) ? -1 : 1));
  }
};

struct FlipMinority {
  using Total = Flaw;
  static constexpr const char* kName = "flip_minority";
  PackedView mesh;
  Patches patches;
  const uint64_t* keys;
  const Series* agreeing_areas;
  size_t patch_count;
  size_t first_stitch;
  Triangle* triangles;

  MG_HD void operator()(size_t index, Flaw& turned) const {
    const uint32_t key = patches.first_triangle(index);
    const size_t patch = partition_point(0, patch_count, [&](size_t other) { return keys[other] < key; });
    if (patches.opposes_first(index) == (agreeing_areas[patch].sum < 0)) return;
    const auto [a, b, c] = mesh.triangle(index);
    triangles[index] = {a, c, b};
    if (index < first_stitch) turned.add(facet_of(mesh, index));
  }
};

// In each patch, turns the minority by area to agree with the rest. Stitches are no flaw of the file's.
template <class Executor>
Flaw orient_patches(EditableSurface<Executor>& surface, size_t first_stitch) {
  if (surface->edges().total.misoriented == 0) return {};
  Executor& executor = surface->executor();
  const PackedView mesh = surface->view();
  const size_t count = mesh.triangle_count;
  auto parents = join_patches(*surface, 2);
  const Patches patches{{parents.data()}, 2};
  auto keys = executor.template allocate<uint64_t>(count);
  executor.for_each(count, KeyByPatch{patches, keys.data()});
  const auto areas = reduce_by_key(executor, std::move(keys), numbered(executor, count), bits_for(count),
                                   SumAgreeingAreas{mesh, patches});
  Flaw turned;
  surface.edit(0, [&](Triangle* triangles) {
    turned = executor.reduce(count, FlipMinority{mesh, patches, areas.keys.data(), areas.totals.data(),
                                                 areas.keys.size(), first_stitch, triangles});
  });
  return turned;
}

}  // namespace meshgauge
