// Building blocks for kernels whose items each search a tree, and may take any time.
#pragma once

#include "core/exec/select.h"
#include "core/geometry/random.h"

namespace meshgauge {

template <class Kernel>
struct StoreTotals {
  static constexpr const char* kName = Kernel::kName;
  static constexpr bool kIsSlow = true;
  Kernel kernel;
  size_t drawn_from;  // If not 0, each item stands for one that is drawn at random from so many.
  typename Kernel::Total* totals;

  MG_HD void operator()(size_t item) const {
    typename Kernel::Total total{};
    kernel(drawn_from == 0 ? item : multiply_high(random_bits(0, item), drawn_from), total);
    totals[item] = total;
  }
};

// Like reduce(), but each item gets a thread of its own, and memory for its total.
template <class Executor, class Kernel>
typename Kernel::Total reduce_slow(Executor& executor, size_t count, const Kernel& kernel,
                                   size_t drawn_from = 0) {
  auto totals = executor.template allocate<typename Kernel::Total>(count);
  executor.for_each(count, StoreTotals<Kernel>{kernel, drawn_from, totals.data()});
  return executor.reduce(count, MergeTotals<typename Kernel::Total>{totals.data()});
}

// Whether all items together would take more than `budget` of the `steps` that their Total counts. Growing
// samples tell that for a small share of the budget, and alike on every back end. An item must be safe to run
// more than once, also at the same time.
template <class Executor, class Kernel>
bool would_exceed(Executor& executor, size_t count, const Kernel& kernel, double budget) {
  constexpr size_t kSmallestShare = 256;
  for (size_t size = 1; size * kSmallestShare <= 4 * count; size *= 4) {
    const auto steps = static_cast<double>(reduce_slow(executor, size, kernel, count).steps);
    // One slow item in a small sample says little of the rest.
    if (steps * kSmallestShare > budget &&
        steps * static_cast<double>(count) > budget * static_cast<double>(size)) {
      return true;
    }
  }
  return false;
}

// For for_each(), where a kernel has a Total only so that would_exceed() can try it.
template <class Kernel>
struct IgnoreTotal {
  static constexpr const char* kName = Kernel::kName;
  static constexpr bool kIsSlow = true;
  Kernel kernel;

  MG_HD void operator()(size_t item) const {
    typename Kernel::Total total{};
    kernel(item, total);
  }
};

// The Total of a kernel that only writes.
struct Steps {
  uint64_t steps = 0;

  MG_HD void merge(const Steps& other) { steps += other.steps; }
};

struct AddUpCounts {
  using Total = Count;
  static constexpr const char* kName = "add_up_counts";
  const uint32_t* counts;
  uint32_t* before;

  MG_HD void operator()(size_t item, Count& sum) const { sum.value += counts[item]; }
  MG_HD void emit(size_t item, Count earlier) const { before[item] = static_cast<uint32_t>(earlier.value); }
};

// Where each item's entries start in one list of them all, provided that its size fits 32 bits.
template <class Executor>
struct ListLayout {
  ListLayout(Executor& executor, const BufferOf<Executor, uint32_t>& counts)
      : starts(executor.template allocate<uint32_t>(counts.size())) {
    const AddUpCounts add{counts.data(), starts.data()};
    const auto scan = executor.scan(counts.size(), add);
    executor.emit(scan, add);
    size = scan.total.value;
  }

  BufferOf<Executor, uint32_t> starts;
  size_t size = 0;
};

}  // namespace meshgauge
