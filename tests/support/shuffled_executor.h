// An executor that stands in for the GPU where there is none. Items run in a random order, fresh buffers hold
// garbage, and each buffer ends at a page that can't be touched.
#pragma once

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/exec/executor.h"
#include "core/workers.h"
#include "io/read_resident.h"
#include "io/readers.h"
#include "tests/support/meshes.h"

namespace meshgauge::testing {

inline constexpr char kPoison = '\xA5';

template <class T>
class GuardedBuffer {
 public:
  GuardedBuffer() = default;
  explicit GuardedBuffer(size_t size) : size_(size) {
    if (size == 0) return;
    const size_t usable = (divide_up(size * sizeof(T), kPage) + 1) * kPage;
    char* first = static_cast<char*>(
        mmap(nullptr, usable + kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    std::fill_n(first, usable, kPoison);
    mprotect(first + usable, kPage, PROT_NONE);
    data_.reset(reinterpret_cast<T*>(first + usable) - size, [first, usable](T* data) {
      EXPECT_TRUE(std::all_of(first, reinterpret_cast<char*>(data), [](char byte) {
        return byte == kPoison;
      })) << "a write before a buffer";
      munmap(first, usable + kPage);
    });
  }
  GuardedBuffer(GuardedBuffer&&) noexcept = default;
  GuardedBuffer& operator=(GuardedBuffer&&) noexcept = default;
  ~GuardedBuffer() = default;

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  size_t size() const { return data_ ? size_ : 0; }
  bool empty() const { return size() == 0; }

 private:
  static constexpr size_t kPage = 4096;
  std::shared_ptr<T> data_;
  size_t size_ = 0;
};

class ShuffledExecutor {
 public:
  template <class T>
  using Buffer = GuardedBuffer<T>;

  Workers& workers() { return workers_; }

  template <class T>
  Buffer<T> allocate(size_t count) {
    if (allocations_until_failure-- == 0) throw std::bad_alloc();
    return Buffer<T>(count);
  }
  template <class T>
  Buffer<T> filled(size_t count, uint8_t byte) {
    Buffer<T> buffer = allocate<T>(count);
    std::fill_n(reinterpret_cast<uint8_t*>(buffer.data()), count * sizeof(T), byte);
    return buffer;
  }
  template <class T>
  Buffer<T> upload(std::span<const T> values) {
    Buffer<T> buffer(values.size());
    std::ranges::copy(values, buffer.data());
    return buffer;
  }
  template <class T>
  Buffer<T> adopt(HostBuffer<T> values) {
    return upload<T>(values);
  }
  template <class T>
  HostBuffer<T> download(const T* first, size_t count) {
    return HostBuffer<T>(std::span(first, count));
  }

  template <class Kernel>
  void for_each(size_t count, const Kernel& kernel) {
    ++launches[Kernel::kName];
    for (const size_t item : shuffled(count)) kernel(item);
  }

  template <class Kernel>
  typename Kernel::Total reduce(size_t count, const Kernel& kernel) {
    using Total = typename Kernel::Total;
    ++launches[Kernel::kName];
    const size_t tiles = std::max<size_t>(1, divide_up(count, kTileItems));
    std::vector<Total> lanes(tiles * kLanes);
    for (const size_t lane : shuffled(lanes.size())) {
      const size_t first = lane / kLanes * kTileItems;
      for (size_t item = first + lane % kLanes; item < std::min(count, first + kTileItems); item += kLanes) {
        kernel(item, lanes[lane]);
      }
    }
    std::vector<Total> totals;
    for (size_t first = 0; first < lanes.size(); first += kLanes) {
      for (size_t distance = kLanes / 2; distance > 0; distance /= 2) {
        for (size_t lane = first; lane < first + distance; ++lane) lanes[lane].merge(lanes[lane + distance]);
      }
      totals.push_back(lanes[first]);
    }
    return tiles == 1 ? totals[0] : reduce(tiles, MergeTotals<Total>{totals.data()});
  }

  // Keeps a total for each item, not each tile.
  template <class Kernel>
  Scan<GuardedBuffer, typename Kernel::Total> scan(size_t count, const Kernel& kernel) {
    using Total = typename Kernel::Total;
    Scan<GuardedBuffer, Total> result{count, {}, filled<Total>(count, 0)};
    Total* own = result.before_tile.data();
    for (const size_t item : shuffled(count)) kernel(item, own[item]);
    for (size_t item = 0; item < count; ++item) result.total.merge(std::exchange(own[item], result.total));
    return result;
  }

  template <class Kernel>
  void emit(const Scan<GuardedBuffer, typename Kernel::Total>& scan, const Kernel& kernel) {
    for (const size_t item : shuffled(scan.items)) kernel.emit(item, scan.before_tile.data()[item]);
  }

  static void sort(Buffer<uint64_t>& keys, int bits) {
    std::sort(keys.data(), keys.data() + keys.size());
    EXPECT_TRUE(keys.empty() || bits == 64 || keys.data()[keys.size() - 1] >> bits == 0)
        << "a key is too wide";
  }
  static void sort(Buffer<uint64_t>& keys, Buffer<uint32_t>& values, int bits) {
    std::multimap<uint64_t, uint32_t> pairs;
    for (size_t index = 0; index < keys.size(); ++index) {
      pairs.emplace(keys.data()[index], values.data()[index]);
    }
    std::ranges::transform(pairs, values.data(), [](const auto& pair) { return pair.second; });
    sort(keys, bits);
  }

  int64_t allocations_until_failure = -1;
  std::map<std::string, int> launches;  // Of for_each() and reduce(), by the kernel's name.

 private:
  std::vector<size_t> shuffled(size_t count) {
    std::vector<size_t> items(count);
    std::iota(items.begin(), items.end(), 0);
    std::ranges::shuffle(items, random_);
    return items;
  }

  Workers workers_{1};
  Random random_{1};
};

// Reads as the GPU does.
inline Mesh<GuardedBuffer> read_mesh(ShuffledExecutor& executor, const Input& input,
                                     const ReadOptions& options, Timeline& timeline) {
  const auto upload = [&](const Source& source, bool /*is_text*/) {
    const HostBuffer<char> all = source.read_all();
    return std::optional(executor.upload(std::span(all.data(), all.size() + kTextPadding)));
  };
  std::optional<Mesh<GuardedBuffer>> mesh = read_resident(executor, input, options, upload);
  timeline.reader = mesh ? "gpu" : "host";
  return mesh ? std::move(*mesh) : adopt_mesh(executor, read_on_host(input, options, executor.workers()));
}

}  // namespace meshgauge::testing
