// The contract between algorithms and back ends.
//
// An algorithm is host code that hands kernels to an executor. A kernel is a small copyable struct of
// pointers into the executor's buffers, with a `kName` and host/device call operators. Items run in any
// order.
//
//   allocate<T>(n)          a Buffer<T> of unwritten elements
//   filled<T>(n, byte)      the same, with every byte set
//   upload(span), adopt(HostBuffer), download(pointer, n)
//   for_each(n, kernel)         kernel(i), once, for every i below n
//   reduce(n, kernel)           kernel(i, total) for every i; returns the merged Kernel::Total
//   scan(n, kernel)            the same for a Total of integers, but prepares for emit
//   emit(scan, kernel)         kernel.emit(i, before), where `before` is the Total of the items below i
//   sort(keys, bits), sort(keys, values, bits)    stable, for keys below 2^bits
//
// A kernel may split its work, so that a back end can overlap the waits for memory:
//
//   gather(i)    reads what the item needs, as 64-bit words, and kernel(gathered, total) does the rest. A
//   CPU's
//                reduce() gathers kLanes items, and then computes on all of them with vector instructions.
//   warm_up(i)   asks for what the kLanes items from i on will read, before each round of a CPU's reduce().
//   fetch(i)     is read ahead by a GPU, which goes on with kernel(i, fetched) in for_each(), and with
//                kernel(gather(fetched), total) in reduce().
//
// One whose items take microseconds says so with a `kIsSlow`, and a CPU's for_each() then shares out even a
// few.
//
// Sums of reals depend on their order, so reduce() has one shape everywhere. Items are cut into tiles of
// kTileItems. Lane l of a tile takes its items l, l + kLanes, ... in order. Then lane l merges lane l + 16,
// l + 8, ... l + 1. While there is more than one tile, their totals are reduced again as items.
#pragma once

#include <utility>
#include <vector>

#include "core/geometry/host_device.h"

namespace meshgauge {

inline constexpr unsigned kLanes = 32;
inline constexpr size_t kTileItems = 1024;

template <class Executor, class T>
using BufferOf = typename Executor::template Buffer<T>;

// The first half of a prefix sum. Its total says how much room emit() will need.
template <template <class> class Buffer, class Total>
struct Scan {
  size_t items = 0;
  Total total{};
  Buffer<Total> before_tile;

  // From the total of each tile, on the host.
  static Scan from_tiles(size_t items, Buffer<Total> tiles) {
    Scan scan{items, {}, std::move(tiles)};
    for (Total& tile : scan.before_tile) scan.total.merge(std::exchange(tile, scan.total));
    return scan;
  }
};

// The kernel of reduce()'s later rounds. Its emit() turns totals into running totals in place.
template <class T>
struct MergeTotals {
  using Total = T;
  static constexpr const char* kName = "merge_totals";
  Total* totals;

  MG_HD void operator()(size_t tile, Total& total) const { total.merge(totals[tile]); }
  MG_HD void emit(size_t tile, const Total& before) const { totals[tile] = before; }
};

// For an executor that runs many meshes at once: lets those that took a longer way catch up, so that they
// share launches again. Every mesh must come here equally often. It changes no result.
template <class Executor>
void stage_barrier(Executor& executor) {
  if constexpr (requires { executor.stage_barrier(); }) executor.stage_barrier();
}

// For the same kind of executor, which launches together what meshes ask for at the same step. A loop whose
// length depends on the mesh skips the steps that it doesn't need, so that all meshes leave it in step.
template <class Executor>
void skip_steps(Executor& executor, size_t count) {
  if constexpr (requires { executor.skip_steps(count); }) executor.skip_steps(count);
}

template <class Executor, class T>
T download_one(Executor& executor, const T* element) {
  return executor.download(element, 1)[0];
}

template <class Executor, class Buffer>
auto download_vector(Executor& executor, const Buffer& buffer) {
  const auto copy = executor.download(buffer.data(), buffer.size());
  return std::vector(copy.begin(), copy.end());
}

}  // namespace meshgauge
