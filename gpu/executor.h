#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/exec/executor.h"
#include "core/timeline.h"
#include "gpu/memory.h"
#include "gpu/pinned_ring.h"

namespace meshgauge::gpu {

struct Settings {
  int device = 0;
  int block_size = 0;            // 0 lets the occupancy API choose.
  std::optional<Stream> stream;  // A caller's. Otherwise the executor has its own.
};

// Runs kernels on one stream of one GPU, which must be the calling thread's device. core/exec/executor.h
// has the contract. The launchers are defined in launchers.cuh, and instantiated for each kernel in
// kernels/.
class Executor {
 public:
  template <class T>
  using Buffer = DeviceBuffer<T>;

  Executor(Workers& workers, const Settings& settings);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  Workers& workers() { return workers_; }
  MemoryPool& memory() { return memory_; }
  Stream stream() const { return settings_.stream.value_or(stream_.handle); }

  // While `kernels` is set, each launch is timed and appended to it.
  void record_kernels(std::vector<KernelRun>* kernels) { kernels_ = kernels; }

  // How long the GPU takes for what `enqueue` puts on the stream.
  double milliseconds_of(const std::function<void()>& enqueue) const;

  void wait() const;

  template <class T>
  Buffer<T> allocate(size_t count) {
    return {memory_, count};
  }

  template <class T>
  Buffer<T> filled(size_t count, uint8_t byte) {
    Buffer<T> buffer = allocate<T>(count);
    fill_bytes(reinterpret_cast<char*>(buffer.data()), count * sizeof(T), byte);
    return buffer;
  }

  template <class T>
  Buffer<T> upload(std::span<const T> values) {
    Buffer<T> buffer = allocate<T>(values.size());
    copy_in(reinterpret_cast<char*>(buffer.data()), reinterpret_cast<const char*>(values.data()),
            values.size_bytes());
    return buffer;
  }

  template <class T>
  Buffer<T> adopt(HostBuffer<T> values) {
    return upload<T>(values);
  }

  template <class T>
  HostBuffer<T> download(const T* first, size_t count) {
    HostBuffer<T> values(count);
    copy_out(reinterpret_cast<char*>(values.data()), reinterpret_cast<const char*>(first), count * sizeof(T));
    return values;
  }

  // `bytes` that `fill` supplies piece by piece, followed by `padding` line ends.
  Buffer<char> upload_stream(size_t bytes, size_t padding, const PinnedRing::Visit& fill);

  template <class Kernel>
  void for_each(size_t count, const Kernel& kernel);

  template <class Kernel>
  typename Kernel::Total reduce(size_t count, const Kernel& kernel) {
    using Total = typename Kernel::Total;
    if (count == 0) return {};
    Buffer<Total> totals = tile_totals(count, kernel);
    if (totals.size() == 1) return download_one(*this, totals.data());
    return reduce(totals.size(), MergeTotals<Total>{totals.data()});
  }

  template <class Kernel>
  Scan<DeviceBuffer, typename Kernel::Total> scan(size_t count, const Kernel& kernel) {
    using Total = typename Kernel::Total;
    if (count == 0) return {};
    Buffer<Total> totals = tile_totals(count, kernel);
    if (totals.size() == 1) {
      // Zero bytes are the identity of an integer total.
      return {count, download_one(*this, totals.data()), filled<Total>(1, 0)};
    }
    const MergeTotals<Total> tiles{totals.data()};
    const auto upper = scan(totals.size(), tiles);
    emit(upper, tiles);
    return {count, upper.total, std::move(totals)};
  }

  template <class Kernel>
  void emit(const Scan<DeviceBuffer, typename Kernel::Total>& scan, const Kernel& kernel);

  void sort(Buffer<uint64_t>& keys, int bits);
  void sort(Buffer<uint64_t>& keys, Buffer<uint32_t>& values, int bits);

  // The total of each tile: one round of reduce().
  template <class Kernel>
  Buffer<typename Kernel::Total> tile_totals(size_t count, const Kernel& kernel);

  // A kernel that strides over the work of so many threads.
  template <class... Parameters>
  void launch(const char* name, size_t threads, void (*entry)(Parameters...),
              const std::type_identity_t<Parameters>&... arguments);

  // Times what `enqueue` launches, if kernels are being recorded.
  void run(KernelRun launched, const std::function<void()>& enqueue);

 private:
  struct OwnedStream {
    explicit OwnedStream(bool is_needed);
    OwnedStream(const OwnedStream&) = delete;
    OwnedStream& operator=(const OwnedStream&) = delete;
    ~OwnedStream();

    Stream handle = nullptr;
  };

  struct Shape {
    int block;
    int resident_blocks;
    double occupancy;
  };

  void fill_bytes(char* destination, size_t bytes, uint8_t byte) const;
  void copy_in(char* destination, const char* source, size_t bytes);
  void copy_out(char* destination, const char* source, size_t bytes);

  Workers& workers_;
  Settings settings_;
  OwnedStream stream_;
  MemoryPool memory_;
  PinnedRing ring_;

  std::vector<KernelRun>* kernels_ = nullptr;
};

}  // namespace meshgauge::gpu
