// Selection by rank. A histogram of the keys' leading bits leaves only a few of them to be looked at.
#include <algorithm>
#include <mutex>

#include "core/cpu/executor.h"

namespace meshgauge::cpu {
namespace {

// Of a double, this keeps the exponent and six more bits.
constexpr int kBinShift = 46;
constexpr size_t kBins = size_t{1} << (64 - kBinShift);

std::vector<uint64_t> select_by_partitioning(std::span<uint64_t> keys, std::span<const size_t> places) {
  std::vector<uint64_t> found;
  size_t settled = 0;
  for (const size_t place : places) {
    std::ranges::nth_element(keys.subspan(settled), keys.begin() + static_cast<ptrdiff_t>(place));
    found.push_back(keys[place]);
    settled = place;
  }
  return found;
}

}  // namespace

std::vector<uint64_t> Executor::select(std::span<uint64_t> keys, std::span<const size_t> places) {
  if (keys.size() < kBins) return select_by_partitioning(keys, places);
  const size_t share = greater(kBins, divide_up(keys.size(), workers_.size()));
  std::mutex mutex;
  std::vector<size_t> sizes(kBins);
  workers_.run_ranges(keys.size(), share, [&](size_t begin, size_t end) {
    std::vector<uint32_t> own(kBins);
    for_each_index(begin, end, [&](size_t index) { ++own[keys[index] >> kBinShift]; });
    const std::scoped_lock lock(mutex);
    std::ranges::transform(sizes, own, sizes.begin(), std::plus());
  });

  // The places as they are among the keys of the wanted bins alone.
  std::vector<bool> is_wanted(kBins);
  std::vector<size_t> own_places;
  size_t kept = 0;
  for (size_t bin = 0, before = 0; own_places.size() < places.size(); before += sizes[bin++]) {
    while (own_places.size() < places.size() && places[own_places.size()] < before + sizes[bin]) {
      own_places.push_back(places[own_places.size()] - before + kept);
      is_wanted[bin] = true;
    }
    kept += is_wanted[bin] ? sizes[bin] : 0;
  }
  HostBuffer<uint64_t> wanted(kept);
  std::atomic<size_t> filled = 0;
  workers_.run_ranges(keys.size(), kBins / 8, [&](size_t begin, size_t end) {
    const std::span own = keys.subspan(begin, end - begin);
    const auto others =
        std::ranges::remove_if(own, [&](uint64_t key) { return !is_wanted[key >> kBinShift]; });
    const size_t count = own.size() - others.size();
    std::ranges::copy(own.first(count), wanted.data() + filled.fetch_add(count));
  });
  return select_by_partitioning(wanted, own_places);
}

}  // namespace meshgauge::cpu
