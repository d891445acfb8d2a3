#include "gpu/gather_device.h"

#include "gpu/check.h"

namespace meshgauge::gpu {

GatherDevice::GatherDevice(const Settings& settings)
    : executor_(workers_, settings), slots_(workers_, (kSendingSlots + 1) * kSlotBytes) {
  for (Event& event : slot_is_free_) {
    cudaEvent_t handle = nullptr;
    // A thread that sleeps leaves its core to others.
    check(cudaEventCreateWithFlags(&handle, cudaEventDisableTiming | cudaEventBlockingSync),
          "creating an event");
    event.reset(handle, cudaEventDestroy);
  }
}

GatherDevice::~GatherDevice() { cudaStreamSynchronize(executor_.stream()); }

std::shared_ptr<char> GatherDevice::allocate(size_t bytes) {
  void* address = nullptr;
  check(cudaMalloc(&address, bytes), "allocating memory for a group of meshes");
  return {static_cast<char*>(address), cudaFree};
}

std::span<char> GatherDevice::next_slot() {
  check(cudaEventRecord(slot_is_free_[slot_].get(), executor_.stream()), "uploading");
  slot_ = (slot_ + 1) % kSendingSlots;
  check(cudaEventSynchronize(slot_is_free_[slot_].get()), "uploading");
  return {slots_.data() + slot_ * kSlotBytes, kSlotBytes};
}

void GatherDevice::send(std::span<const char> bytes, char* to) {
  check(cudaMemcpyAsync(to, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, executor_.stream()),
        "uploading");
}

std::span<const char> GatherDevice::fetch(const char* from, size_t bytes) {
  const std::span slot(slots_.data() + kSendingSlots * kSlotBytes, lesser(bytes, kSlotBytes));
  check(cudaMemcpyAsync(slot.data(), from, slot.size(), cudaMemcpyDeviceToHost, executor_.stream()),
        "downloading");
  check(cudaEventRecord(slot_is_free_.back().get(), executor_.stream()), "downloading");
  check(cudaEventSynchronize(slot_is_free_.back().get()), "running a kernel");
  return slot;
}

}  // namespace meshgauge::gpu
