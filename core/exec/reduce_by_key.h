// One total per key, in a shape that depends on the input alone, whether there is one key or a million.
#pragma once

#include <utility>

#include "core/exec/select.h"

namespace meshgauge {

// Long runs of a key are cut into pieces, so that many threads share them.
struct StartsPiece {
  static constexpr const char* kName = "find_runs";
  const uint64_t* keys;
  size_t cut_mask;  // A piece also starts at each item whose number has none of these bits.

  MG_HD bool operator()(size_t item) const { return (item & cut_mask) == 0 || keys[item] != keys[item - 1]; }
};

template <class Kernel>
struct ReducePieces {
  static constexpr const char* kName = Kernel::kName;
  Kernel kernel;
  const uint64_t* keys;
  const uint32_t* items;  // Null for 0, 1, 2, ...
  size_t item_count;
  const uint32_t* starts;
  size_t piece_count;
  uint64_t* piece_keys;
  typename Kernel::Total* piece_totals;

  MG_HD void operator()(size_t piece) const {
    const size_t end = piece + 1 < piece_count ? starts[piece + 1] : item_count;
    typename Kernel::Total total{};
    for (size_t at = starts[piece]; at < end; ++at) kernel(items == nullptr ? at : items[at], total);
    piece_keys[piece] = keys[starts[piece]];
    piece_totals[piece] = total;
  }
};

template <class Executor, class Total>
struct KeyedTotals {
  BufferOf<Executor, uint64_t> keys;
  BufferOf<Executor, Total> totals;
};

template <class Executor, class Kernel>
KeyedTotals<Executor, typename Kernel::Total> reduce_pieces(Executor& executor,
                                                            const BufferOf<Executor, uint64_t>& keys,
                                                            const uint32_t* items, size_t cut_mask,
                                                            const Kernel& kernel) {
  const auto starts = select_items(executor, keys.size(), StartsPiece{keys.data(), cut_mask});
  KeyedTotals<Executor, typename Kernel::Total> pieces{
      executor.template allocate<uint64_t>(starts.size()),
      executor.template allocate<typename Kernel::Total>(starts.size())};
  executor.for_each(starts.size(),
                    ReducePieces<Kernel>{kernel, keys.data(), items, keys.size(), starts.data(),
                                         starts.size(), pieces.keys.data(), pieces.totals.data()});
  return pieces;
}

// Runs kernel(item, total) with one total for each distinct key. The result is in order of key. One thread
// takes up to `piece_items`, which is a power of two, and one thread merges all the pieces of a key.
template <class Executor, class Kernel>
KeyedTotals<Executor, typename Kernel::Total> reduce_by_key(Executor& executor,
                                                            BufferOf<Executor, uint64_t> keys,
                                                            BufferOf<Executor, uint32_t> items, int key_bits,
                                                            const Kernel& kernel,
                                                            size_t piece_items = kTileItems) {
  executor.sort(keys, items, key_bits);
  auto pieces = reduce_pieces(executor, keys, items.data(), piece_items - 1, kernel);
  return reduce_pieces(executor, pieces.keys, nullptr, SIZE_MAX,
                       MergeTotals<typename Kernel::Total>{pieces.totals.data()});
}

}  // namespace meshgauge
