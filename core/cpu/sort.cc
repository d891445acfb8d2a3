// A stable, parallel, least-significant-digit radix sort.
#include <algorithm>
#include <array>
#include <vector>

#include "core/cpu/executor.h"
#include "core/memory_budget.h"

namespace meshgauge::cpu {
namespace {

constexpr int kWidestDigit = 11;
// Each value of a digit keeps a page of each thread in memory.
constexpr int kWidestSpilledDigit = 8;
constexpr size_t kMinKeysPerBlock = size_t{1} << 15;

class RadixSort {
 public:
  // `values` may be empty.
  RadixSort(Workers& workers, HostBuffer<uint64_t>& keys, HostBuffer<uint32_t>& values)
      : workers_(workers),
        keys_(keys),
        values_(values),
        spare_keys_(keys.size()),
        spare_values_(values.size()),
        block_keys_(std::max(kMinKeysPerBlock, divide_up(keys.size(), workers.size()))),
        places_(divide_up(keys.size(), block_keys_)) {}

  void run(int bits) {
    const auto passes = divide_up(bits, is_spilled() ? kWidestSpilledDigit : kWidestDigit);
    const auto width = static_cast<int>(divide_up(bits, passes));
    mask_ = (uint64_t{1} << width) - 1;
    for (shift_ = 0; shift_ < bits; shift_ += width) {
      if (place_digits()) scatter();
    }
  }

 private:
  using Places = std::array<size_t, size_t{1} << kWidestDigit>;

  bool is_spilled() const {
    return may_spill() && !is_memory_ample_for(keys_.size() * sizeof(uint64_t)) &&
           keys_.size() > kMinKeysPerBlock;
  }

  size_t digit(uint64_t key) const { return (key >> shift_) & mask_; }

  // Finds where each block's keys of each digit go. False if all keys share the digit.
  bool place_digits() {
    workers_.run_ranges(keys_.size(), block_keys_, [&](size_t begin, size_t end) {
      Places counts{};
      for_each_index(begin, end, [&](size_t index) { ++counts[digit(keys_[index])]; });
      places_[begin / block_keys_] = counts;
    });
    size_t placed = 0;
    for (size_t value = 0; value <= mask_; ++value) {
      const size_t first = placed;
      for (Places& block : places_) placed += std::exchange(block[value], placed);
      if (placed - first == keys_.size()) return false;
    }
    return true;
  }

  void scatter() {
    workers_.run_ranges(keys_.size(), block_keys_, [&](size_t begin, size_t end) {
      Places places = places_[begin / block_keys_];
      for_each_index(begin, end, [&](size_t index) {
        const size_t place = places[digit(keys_[index])]++;
        spare_keys_[place] = keys_[index];
        if (!values_.empty()) spare_values_[place] = values_[index];
      });
    });
    std::swap(keys_, spare_keys_);
    std::swap(values_, spare_values_);
  }

  Workers& workers_;
  HostBuffer<uint64_t>& keys_;
  HostBuffer<uint32_t>& values_;
  HostBuffer<uint64_t> spare_keys_;
  HostBuffer<uint32_t> spare_values_;
  size_t block_keys_;
  std::vector<Places> places_;
  uint64_t mask_ = 0;
  int shift_ = 0;
};

}  // namespace

void Executor::sort(Buffer<uint64_t>& keys, int bits) {
  Buffer<uint32_t> no_values;
  sort(keys, no_values, bits);
}

void Executor::sort(Buffer<uint64_t>& keys, Buffer<uint32_t>& values, int bits) {
  MG_ASSERT(values.empty() || values.size() == keys.size());
  MG_ASSERT(bits == 64 || std::ranges::all_of(keys, [&](uint64_t key) { return key >> bits == 0; }));
  if (keys.size() > 1 && bits > 0) RadixSort(workers_, keys, values).run(bits);
}

}  // namespace meshgauge::cpu
