#pragma once

#include "algorithms/solid/mend/orientation.h"
#include "algorithms/solid/mend/shell.h"

namespace meshgauge {

// Collapsed triangles get the last key.
struct KeyByPatch {
  static constexpr const char* kName = "label_patches";
  PackedView mesh;
  DisjointSets patches;
  uint64_t* keys;

  MG_HD void operator()(size_t triangle) const {
    keys[triangle] = mesh.triangle(triangle).collapsed() ? mesh.triangle_count
                                                         : patches.find(static_cast<uint32_t>(triangle));
  }
};

struct SumPatches {
  using Total = SurfaceTotal;
  static constexpr const char* kName = "sum_patches";
  FramedMesh surface;
  const uint8_t* is_two_sided;  // These two may be null.
  const uint32_t* sources;

  MG_HD void operator()(size_t triangle, SurfaceTotal& total) const {
    if (surface.mesh.triangle(triangle).collapsed()) return;
    const size_t source = sources == nullptr ? triangle : sources[triangle];
    total.add(surface.facet(triangle), static_cast<uint32_t>(triangle),
              is_two_sided != nullptr && is_two_sided[source] != 0);
  }
};

struct NumberPatches {
  static constexpr const char* kName = "number_patches";
  PackedView mesh;
  DisjointSets patches;
  const uint64_t* keys;
  size_t key_count;
  uint32_t* numbers;

  MG_HD void operator()(size_t triangle) const {
    const uint32_t key = patches.find(static_cast<uint32_t>(triangle));
    const size_t number = partition_point(0, key_count, [&](size_t other) { return keys[other] < key; });
    numbers[triangle] = mesh.triangle(triangle).collapsed() ? kNone : static_cast<uint32_t>(number);
  }
};

template <class Executor>
struct PatchTable {
  BufferOf<Executor, uint32_t> numbers;  // By triangle. kNone for one that is collapsed.
  std::vector<SurfaceTotal> totals;
};

template <class Executor>
PatchTable<Executor> list_patches(Surface<Executor>& surface, const SumPatches& sum) {
  Executor& executor = surface.executor();
  const PackedView& mesh = surface.view();
  const size_t count = mesh.triangle_count;
  auto parents = join_patches(surface);
  auto keys = executor.template allocate<uint64_t>(count);
  executor.for_each(count, KeyByPatch{mesh, {parents.data()}, keys.data()});
  const auto found =
      reduce_by_key(executor, std::move(keys), numbered(executor, count), bits_for(count + 1), sum);
  PatchTable<Executor> table{executor.template allocate<uint32_t>(count),
                             download_vector(executor, found.totals)};
  executor.for_each(
      count,
      NumberPatches{mesh, {parents.data()}, found.keys.data(), found.keys.size(), table.numbers.data()});
  return table;
}

}  // namespace meshgauge
