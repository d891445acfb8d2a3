#pragma once

#include "core/cpu/executor.h"
#include "gpu/multi_mesh/fibre_scheduler.h"
#include "io/read_resident.h"

namespace meshgauge::multi_mesh {

// The executor of all the meshes in a FibreScheduler. core/exec/executor.h has the contract. The totals of
// tiles are few, so the host merges them, which saves a launch.
template <class AnyDevice>
class Executor {
 public:
  template <class T>
  using Buffer = ArenaBuffer<T>;

  explicit Executor(FibreScheduler& fibre_scheduler) : fibre_scheduler_(fibre_scheduler) {}

  Workers& workers() { return workers_; }
  void stage_barrier() { fibre_scheduler_.stage_barrier(); }

  void skip_steps(size_t count) { fibre_scheduler_.skip_steps(count); }

  template <class T>
  Buffer<T> allocate(size_t count) {
    return {fibre_scheduler_.arena(), fibre_scheduler_.arena().take(count * sizeof(T)), count};
  }

  template <class T>
  Buffer<T> filled(size_t count, uint8_t byte) {
    Buffer<T> buffer = allocate<T>(count);
    if (count > 0)
      fibre_scheduler_.round().add_fill(reinterpret_cast<char*>(buffer.data()), count * sizeof(T), byte);
    return buffer;
  }

  template <class T>
  Buffer<T> upload(std::span<const T> values) {
    Buffer<T> buffer = allocate_incoming<T>(values.size());
    fibre_scheduler_.upload_queue().write(
        reinterpret_cast<char*>(buffer.data()),
        {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    return buffer;
  }

  // `bytes` that `fill` supplies piece by piece, followed by `padding` line ends.
  Buffer<char> upload_stream(size_t bytes, size_t padding, const UploadQueue::Fill& fill) {
    Buffer<char> buffer = allocate_incoming<char>(bytes + padding);
    fibre_scheduler_.upload_queue().write(
        buffer.data(), buffer.size(), [&](size_t offset, std::span<char> piece) {
          const size_t own = lesser(piece.size(), bytes - lesser(bytes, offset));
          if (own > 0) fill(offset, piece.first(own));
          std::ranges::fill(piece.subspan(own), '\n');
        });
    return buffer;
  }

  template <class T>
  Buffer<T> adopt(HostBuffer<T> values) {
    return upload<T>(values);
  }

  template <class T>
  HostBuffer<T> download(const T* first, size_t count) {
    HostBuffer<T> values(count);
    fibre_scheduler_.download(reinterpret_cast<const char*>(first),
                              {reinterpret_cast<char*>(values.data()), count * sizeof(T)});
    return values;
  }

  template <class Kernel>
  void for_each(size_t count, const Kernel& kernel) {
    add(AnyDevice::template for_each<Kernel>, Task<Kernel>{count, nullptr, kernel}, kItemsPerUnit<Kernel>);
  }

  template <class Kernel>
  typename Kernel::Total reduce(size_t count, const Kernel& kernel) {
    using Total = typename Kernel::Total;
    if (count == 0) return {};
    HostBuffer<Total> totals = tile_totals(count, kernel);
    return totals.size() == 1 ? totals[0] : host_.reduce(totals.size(), MergeTotals<Total>{totals.data()});
  }

  template <class Kernel>
  Scan<HostBuffer, typename Kernel::Total> scan(size_t count, const Kernel& kernel) {
    return Scan<HostBuffer, typename Kernel::Total>::from_tiles(count, tile_totals(count, kernel));
  }

  template <class Kernel>
  void emit(const Scan<HostBuffer, typename Kernel::Total>& scan, const Kernel& kernel) {
    auto before_tile = upload<typename Kernel::Total>(scan.before_tile);
    add(AnyDevice::template emit<Kernel>, Task<Kernel>{scan.items, before_tile.data(), kernel}, kTileItems);
  }

  void sort(Buffer<uint64_t>& keys, int bits) {
    Buffer<uint32_t> no_values;
    sort(keys, no_values, bits);
  }

  void sort(Buffer<uint64_t>& keys, Buffer<uint32_t>& values, int bits) {
    if (keys.size() > 1 && bits > 0) {
      fibre_scheduler_.round().add(fibre_scheduler_.next_step(),
                                   {keys.data(), values.data(), keys.size(), bits});
    }
  }

 private:
  template <class T>
  Buffer<T> allocate_incoming(size_t count) {
    return {fibre_scheduler_.arena(), fibre_scheduler_.arena().take_next(count * sizeof(T)), count};
  }

  template <class Kernel>
  void add(Launcher launcher, const Task<Kernel>& task, size_t items_per_unit) {
    if (task.count > 0) {
      fibre_scheduler_.round().add(fibre_scheduler_.next_step(), launcher, task,
                                   divide_up(task.count, items_per_unit));
    }
  }

  template <class Kernel>
  HostBuffer<typename Kernel::Total> tile_totals(size_t count, const Kernel& kernel) {
    auto totals = allocate<typename Kernel::Total>(divide_up(count, kTileItems));
    add(AnyDevice::template tile_totals<Kernel>, Task<Kernel>{count, totals.data(), kernel}, kTileItems);
    return download(totals.data(), totals.size());
  }

  FibreScheduler& fibre_scheduler_;
  Workers workers_{1};
  cpu::Executor host_{workers_, Instructions{}};
};

template <class AnyDevice>
Mesh<ArenaBuffer> read_mesh(Executor<AnyDevice>& executor, const Input& input, const ReadOptions& options,
                            Timeline& timeline) {
  // More meshes are under way than a process may have open files.
  const auto close = [&](const Source& uploaded) {
    uploaded.close_between_reads();
    input.source.close_between_reads();
  };
  Mesh<ArenaBuffer> mesh = read_into_device(executor, input, options, timeline, close);
  close(input.source);
  return mesh;
}

}  // namespace meshgauge::multi_mesh
