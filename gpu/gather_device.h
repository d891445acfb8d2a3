#pragma once

#include <array>

#include "gather/device.h"
#include "gpu/executor.h"

namespace meshgauge::gpu {

// One stream of one GPU, which must be the calling thread's device. Its kernels are defined in launchers.cuh.
class GatherDevice final : public gather::Device {
 public:
  explicit GatherDevice(const Settings& settings);
  ~GatherDevice() override;

  Executor& executor() { return executor_; }

  std::shared_ptr<char> allocate(size_t bytes) override;
  std::span<char> next_slot() override;
  void send(std::span<const char> bytes, char* to) override;
  std::span<const char> fetch(const char* from, size_t bytes) override;
  void fill(const gather::Launch& of_fill_words) override {
    for_each<gather::FillWords>(*this, of_fill_words);
  }
  void copy(const gather::Launch& of_copy_bytes) override {
    for_each<gather::CopyBytes>(*this, of_copy_bytes);
  }
  void sort(const gather::Segments& segments) override;

  template <class Op>
  static void for_each(Device& device, const gather::Launch& launch);
  template <class Op>
  static void tile_totals(Device& device, const gather::Launch& launch);
  template <class Op>
  static void emit(Device& device, const gather::Launch& launch);

 private:
  static constexpr size_t kSlotBytes = size_t{2} << 20;
  static constexpr size_t kSendingSlots = 2;

  using Event = std::shared_ptr<CUevent_st>;

  static void launch_warps(Device& device, const gather::Launch& launch, void (*kernel)(gather::Launch));

  Workers workers_{1};
  Executor executor_;
  PinnedMemory slots_;  // The last is for fetching.
  std::array<Event, kSendingSlots + 1> slot_is_free_;
  size_t slot_ = 0;
};

}  // namespace meshgauge::gpu
