// Small building blocks on top of the executor's primitives.
#pragma once

#include "core/exec/executor.h"
#include "core/geometry/summary.h"

namespace meshgauge {

struct NumberItems {
  static constexpr const char* kName = "number_items";
  uint32_t* numbers;

  MG_HD void operator()(size_t item) const { numbers[item] = static_cast<uint32_t>(item); }
};

// 0, 1, 2, ...
template <class Executor>
BufferOf<Executor, uint32_t> numbered(Executor& executor, size_t count) {
  auto numbers = executor.template allocate<uint32_t>(count);
  executor.for_each(count, NumberItems{numbers.data()});
  return numbers;
}

template <class Predicate>
struct Select {
  using Total = Count;
  static constexpr const char* kName = Predicate::kName;
  Predicate wanted;
  uint32_t* selected = nullptr;

  MG_HD void operator()(size_t item, Count& count) const { count.value += wanted(item) ? 1 : 0; }
  MG_HD void emit(size_t item, Count before) const {
    if (wanted(item)) selected[before.value] = static_cast<uint32_t>(item);
  }
};

struct IsMarked {
  static constexpr const char* kName = "select_marked";
  const uint32_t* marks;

  MG_HD bool operator()(size_t item) const { return marks[item] != 0; }
};

// The items for which `wanted` holds, in order.
template <class Executor, class Predicate>
BufferOf<Executor, uint32_t> select_items(Executor& executor, size_t count, Predicate wanted) {
  const auto scan = executor.scan(count, Select<Predicate>{wanted});
  auto selected = executor.template allocate<uint32_t>(scan.total.value);
  if (!selected.empty()) executor.emit(scan, Select<Predicate>{wanted, selected.data()});
  return selected;
}

template <class Kernel>
struct SpreadOverTiles {
  using Total = typename Kernel::Total;
  static constexpr const char* kName = Kernel::kName;
  Kernel kernel;
  size_t count;
  size_t per_tile;

  MG_HD void operator()(size_t slot, Total& total) const {
    const size_t item = slot / kTileItems * per_tile + slot % kTileItems;
    if (slot % kTileItems < per_tile && item < count) kernel(item, total);
  }
};

// reduce() for slow items. One thread or one warp takes a whole tile, so a few are spread over many tiles.
template <class Executor, class Kernel>
typename Kernel::Total reduce_spread(Executor& executor, size_t count, const Kernel& kernel) {
  constexpr size_t kEnoughTiles = 1024;
  const size_t per_tile = lesser(kTileItems, count / kEnoughTiles + 1);
  return executor.reduce(divide_up(count, per_tile) * kTileItems,
                         SpreadOverTiles<Kernel>{kernel, count, per_tile});
}

// The first item in [begin, end) for which `is_before` fails. It must hold for a prefix.
template <class Predicate>
MG_HD size_t partition_point(size_t begin, size_t end, const Predicate& is_before) {
  while (begin < end) {
    const size_t middle = begin + (end - begin) / 2;
    if (is_before(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

// The first of the sorted keys from `begin` on that is above `key`. Short runs take few steps.
MG_HD size_t end_of_run(const uint64_t* keys, size_t begin, size_t count, uint64_t key) {
  size_t step = 1;
  for (; begin + step <= count && keys[begin + step - 1] <= key; step *= 2) begin += step;
  return partition_point(begin, lesser(count, begin + step - 1), [&](size_t at) { return keys[at] <= key; });
}

// How many bits the numbers below `count` need.
inline int bits_for(size_t count) { return count <= 1 ? 1 : 64 - leading_zeros(count - 1); }

}  // namespace meshgauge
