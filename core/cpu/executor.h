#pragma once

#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "core/cpu/reduce_tile.h"
#include "core/exec/executor.h"
#include "core/host_buffer.h"
#include "core/spill.h"
#include "core/workers.h"

namespace meshgauge::cpu {

// Runs kernels on a pool of threads. core/exec/executor.h has the contract.
class Executor {
 public:
  template <class T>
  using Buffer = HostBuffer<T>;

  // Its buffers are the host's, so an algorithm may also work on them through workers().
  static constexpr bool kIsHost = true;

  explicit Executor(Workers& workers, Instructions instructions = best_instructions())
      : workers_(workers), instructions_(instructions) {}

  Workers& workers() { return workers_; }

  template <class T>
  Buffer<T> allocate(size_t count) {
    return Buffer<T>(count);
  }

  template <class T>
  Buffer<T> filled(size_t count, uint8_t byte) {
    Buffer<T> buffer(count);
    workers_.run_ranges(count, kFillBytes / sizeof(T), [&](size_t begin, size_t end) {
      std::memset(static_cast<void*>(buffer.data() + begin), byte, (end - begin) * sizeof(T));
    });
    return buffer;
  }

  template <class T>
  Buffer<T> upload(std::span<const T> values) {
    return Buffer<T>(values);
  }

  template <class T>
  Buffer<T> adopt(HostBuffer<T> values) {
    return values;
  }

  template <class T>
  HostBuffer<T> download(const T* first, size_t count) {
    return HostBuffer<T>(std::span(first, count));
  }

  template <class Kernel>
  void for_each(size_t count, const Kernel& kernel) {
    if constexpr (requires { Kernel::kIsSlow; }) {
      workers_.run_ranges(count, kSlowItemsPerTask,
                          [&](size_t begin, size_t end) { run_flattened(kernel, begin, end); });
    } else {
      for_each_tile(count, [&](size_t, size_t begin, size_t end) {
        const Kernel local = kernel;  // A copy can't be aliased by what it writes, so it stays in registers.
        for (size_t item = begin; item < end; ++item) local(item);
      });
    }
  }

  template <class Kernel>
  typename Kernel::Total reduce(size_t count, const Kernel& kernel) {
    using Total = typename Kernel::Total;
    if (count <= kTileItems) return reduce_tile(instructions_, kernel, 0, count);
    Buffer<Total> totals(divide_up(count, kTileItems));
    for_each_tile(count, [&](size_t tile, size_t begin, size_t end) {
      totals[tile] = reduce_tile(instructions_, kernel, begin, end);
    });
    return reduce(totals.size(), MergeTotals<Total>{totals.data()});
  }

  template <class Kernel>
  Scan<HostBuffer, typename Kernel::Total> scan(size_t count, const Kernel& kernel) {
    using Total = typename Kernel::Total;
    Buffer<Total> tiles(divide_up(count, kTileItems));
    for_each_tile(count, [&](size_t tile, size_t begin, size_t end) {
      Total total{};
      for (size_t item = begin; item < end; ++item) kernel(item, total);
      tiles[tile] = total;
    });
    return Scan<HostBuffer, Total>::from_tiles(count, std::move(tiles));
  }

  template <class Kernel>
  void emit(const Scan<HostBuffer, typename Kernel::Total>& scan, const Kernel& kernel) {
    for_each_tile(scan.items, [&](size_t tile, size_t begin, size_t end) {
      const Kernel local = kernel;
      typename Kernel::Total total = scan.before_tile[tile];
      for (size_t item = begin; item < end; ++item) {
        const auto before = total;
        local(item, total);
        local.emit(item, before);
      }
    });
  }

  void sort(Buffer<uint64_t>& keys, int bits);
  void sort(Buffer<uint64_t>& keys, Buffer<uint32_t>& values, int bits);

  // What would stand at those places if the keys were sorted, in far less time. The places must ascend. It
  // uses up the keys.
  std::vector<uint64_t> select(std::span<uint64_t> keys, std::span<const size_t> places);

 private:
  static constexpr size_t kFillBytes = size_t{256} << 10;
  // So few aren't worth starting a thread for.
  static constexpr size_t kTilesForOneThread = 8;
  static constexpr size_t kMinTilesPerTask = 2;
  static constexpr size_t kTasksPerThread = 8;
  static constexpr size_t kSlowItemsPerTask = 128;

  // Lambdas within a kernel would otherwise stay calls.
  template <class Kernel>
  MG_FLATTEN static void run_flattened(const Kernel kernel, size_t begin, size_t end) {
    for (size_t item = begin; item < end; ++item) kernel(item);
  }

  template <class Body>
  void for_each_tile(size_t count, const Body& body) {
    const size_t tiles = divide_up(count, kTileItems);
    // Long tasks keep threads on separate cache lines and pages.
    const size_t grain = tiles <= kTilesForOneThread
                             ? kTilesForOneThread
                             : greater(kMinTilesPerTask, divide_up(tiles, workers_.size() * kTasksPerThread));
    workers_.run_ranges(tiles, grain, [&](size_t first, size_t last) {
      for (size_t tile = first; tile < last; ++tile) {
        keep_within_memory();
        body(tile, tile * kTileItems, lesser(count, (tile + 1) * kTileItems));
      }
    });
  }

  Workers& workers_;
  Instructions instructions_;
};

}  // namespace meshgauge::cpu
