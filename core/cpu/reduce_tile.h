// One tile of reduce(), in the shape that core/exec/executor.h prescribes.
#pragma once

#include <array>
#include <utility>

#include "core/exec/executor.h"
#include "core/instructions.h"

namespace meshgauge::cpu {

// A value for each lane, stored word by word. A loop over the lanes then compiles to vector instructions,
// though the formula in it is written for one.
template <class T>
class Columns {
 public:
  MG_HD T get(size_t lane) const { return get(lane, kEachWord); }
  MG_HD void set(size_t lane, const T& value) { set(lane, bits_as<Words>(value), kEachWord); }

 private:
  static constexpr size_t kWords = sizeof(T) / sizeof(uint64_t);
  static constexpr auto kEachWord = std::make_index_sequence<kWords>();

  struct Words {
    uint64_t each[kWords];
  };

  template <size_t... kWord>
  MG_HD T get(size_t lane, std::index_sequence<kWord...> /*words*/) const {
    return bits_as<T>(Words{{words_[kWord][lane]...}});
  }

  template <size_t... kWord>
  MG_HD void set(size_t lane, const Words& value, std::index_sequence<kWord...> /*words*/) {
    ((words_[kWord][lane] = value.each[kWord]), ...);
  }

  alignas(64) uint64_t words_[kWords][kLanes];
};

template <class Kernel>
concept Gathers = requires(const Kernel& kernel) { kernel.gather(size_t{}); };

// Adds whole rounds of kLanes items, and returns where they end.
template <Gathers Kernel>
MG_HD size_t add_rounds(const Kernel& kernel, size_t begin, size_t end,
                        std::array<typename Kernel::Total, kLanes>& lanes) {
  Columns<typename Kernel::Total> totals;
  for (size_t lane = 0; lane < kLanes; ++lane) totals.set(lane, lanes[lane]);
  for (; end - begin >= kLanes; begin += kLanes) {
    Columns<decltype(kernel.gather(begin))> gathered;
    for (size_t lane = 0; lane < kLanes; ++lane) gathered.set(lane, kernel.gather(begin + lane));
    for (size_t lane = 0; lane < kLanes; ++lane) {
      typename Kernel::Total total = totals.get(lane);
      kernel(gathered.get(lane), total);
      totals.set(lane, total);
    }
  }
  for (size_t lane = 0; lane < kLanes; ++lane) lanes[lane] = totals.get(lane);
  return begin;
}

template <class Kernel>
MG_HD typename Kernel::Total add_tile(const Kernel& kernel, size_t begin, size_t end) {
  std::array<typename Kernel::Total, kLanes> lanes{};
  if constexpr (Gathers<Kernel>) begin = add_rounds(kernel, begin, end, lanes);
  for (size_t item = begin; item < end; ++item) {
    if constexpr (requires { kernel.warm_up(item); }) {
      if (item % kLanes == 0 && end - item >= kLanes) kernel.warm_up(item);
    }
    kernel(item, lanes[item % kLanes]);
  }
  for (unsigned distance = kLanes / 2; distance > 0; distance /= 2) {
    for (unsigned lane = 0; lane < distance; ++lane) lanes[lane].merge(lanes[lane + distance]);
  }
  return lanes[0];
}

// These two take a copy of the kernel, which can't be aliased by what it writes, and so stays in
// registers.
template <class Kernel>
__attribute__((noinline)) typename Kernel::Total add_tile_on_baseline(const Kernel kernel, size_t begin,
                                                                      size_t end) {
  return add_tile(kernel, begin, end);
}

template <class Kernel>
MG_AVX2 typename Kernel::Total add_tile_with_avx2(const Kernel kernel, size_t begin, size_t end) {
  return add_tile(kernel, begin, end);
}

template <class Kernel>
typename Kernel::Total reduce_tile(Instructions instructions, const Kernel& kernel, size_t begin,
                                   size_t end) {
  return instructions == Instructions::kAvx2 ? add_tile_with_avx2(kernel, begin, end)
                                             : add_tile_on_baseline(kernel, begin, end);
}

}  // namespace meshgauge::cpu
