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

template <class Op>
concept Gathers = requires(const Op& op) { op.gather(size_t{}); };

// Adds whole rounds of kLanes items, and returns where they end.
template <Gathers Op>
MG_HD size_t add_rounds(const Op& op, size_t begin, size_t end,
                        std::array<typename Op::Total, kLanes>& lanes) {
  Columns<typename Op::Total> totals;
  for (size_t lane = 0; lane < kLanes; ++lane) totals.set(lane, lanes[lane]);
  for (; end - begin >= kLanes; begin += kLanes) {
    Columns<decltype(op.gather(begin))> gathered;
    for (size_t lane = 0; lane < kLanes; ++lane) gathered.set(lane, op.gather(begin + lane));
    for (size_t lane = 0; lane < kLanes; ++lane) {
      typename Op::Total total = totals.get(lane);
      op(gathered.get(lane), total);
      totals.set(lane, total);
    }
  }
  for (size_t lane = 0; lane < kLanes; ++lane) lanes[lane] = totals.get(lane);
  return begin;
}

template <class Op>
MG_HD typename Op::Total add_tile(const Op& op, size_t begin, size_t end) {
  std::array<typename Op::Total, kLanes> lanes{};
  if constexpr (Gathers<Op>) begin = add_rounds(op, begin, end, lanes);
  for (size_t item = begin; item < end; ++item) {
    if constexpr (requires { op.warm_up(item); }) {
      if (item % kLanes == 0 && end - item >= kLanes) op.warm_up(item);
    }
    op(item, lanes[item % kLanes]);
  }
  for (unsigned distance = kLanes / 2; distance > 0; distance /= 2) {
    for (unsigned lane = 0; lane < distance; ++lane) lanes[lane].merge(lanes[lane + distance]);
  }
  return lanes[0];
}

// These two take a copy of the operation, which can't be aliased by what it writes, and so stays in
// registers.
template <class Op>
__attribute__((noinline)) typename Op::Total add_tile_on_baseline(const Op op, size_t begin, size_t end) {
  return add_tile(op, begin, end);
}

template <class Op>
MG_AVX2 typename Op::Total add_tile_with_avx2(const Op op, size_t begin, size_t end) {
  return add_tile(op, begin, end);
}

template <class Op>
typename Op::Total reduce_tile(Instructions instructions, const Op& op, size_t begin, size_t end) {
  return instructions == Instructions::kAvx2 ? add_tile_with_avx2(op, begin, end)
                                             : add_tile_on_baseline(op, begin, end);
}

}  // namespace meshgauge::cpu
