#pragma once

#include <array>

#include "gpu/executor.h"
#include "gpu/multi_mesh/device.h"

namespace meshgauge::gpu {

// One stream of one GPU, which must be the calling thread's device. Its kernels are defined in launchers.cuh.
class MultiMeshDevice final : public multi_mesh::Device {
 public:
  explicit MultiMeshDevice(const Settings& settings);
  ~MultiMeshDevice() override;

  Executor& executor() { return executor_; }

  std::shared_ptr<char> allocate(size_t bytes) override;
  std::span<char> next_slot() override;
  void send(std::span<const char> bytes, char* to) override;
  std::span<const char> fetch(const char* from, size_t bytes) override;
  void fill(const multi_mesh::Launch& of_fill_words) override {
    for_each<multi_mesh::FillWords>(*this, of_fill_words);
  }
  void copy(const multi_mesh::Launch& of_copy_bytes) override {
    for_each<multi_mesh::CopyBytes>(*this, of_copy_bytes);
  }
  void sort(const multi_mesh::Segments& segments) override;

  template <class Kernel>
  static void for_each(Device& device, const multi_mesh::Launch& launch);
  template <class Kernel>
  static void tile_totals(Device& device, const multi_mesh::Launch& launch);
  template <class Kernel>
  static void emit(Device& device, const multi_mesh::Launch& launch);

 private:
  static constexpr size_t kSlotBytes = size_t{2} << 20;
  static constexpr size_t kSendingSlots = 2;

  using Event = std::shared_ptr<CUevent_st>;

  static void launch_warps(Device& device, const multi_mesh::Launch& launch,
                           void (*entry)(multi_mesh::Launch));

  Workers workers_{1};
  Executor executor_;
  PinnedMemory slots_;  // The last is for fetching.
  std::array<Event, kSendingSlots + 1> slot_is_free_;
  size_t slot_ = 0;
};

}  // namespace meshgauge::gpu
