#include "gpu/multi_mesh_device.h"

#include "gpu/check.h"

namespace meshgauge::gpu {

MultiMeshDevice::MultiMeshDevice(const Settings& settings)
    : executor_(workers_, settings), slots_(workers_, (kSendingSlots + 1) * kSlotBytes) {
  for (Event& event : slot_is_free_) {
    cudaEvent_t handle = nullptr;
    // A thread that sleeps leaves its core to others.
    check(cudaEventCreateWithFlags(&handle, cudaEventDisableTiming | cudaEventBlockingSync),
          "creating an event");
    event.reset(handle, cudaEventDestroy);
  }
}

MultiMeshDevice::~MultiMeshDevice() { cudaStreamSynchronize(executor_.stream()); }

std::shared_ptr<char> MultiMeshDevice::allocate(size_t bytes) {
  void* address = nullptr;
  check(cudaMalloc(&address, bytes), "allocating memory for a group of meshes");
  return {static_cast<char*>(address), cudaFree};
}

std::span<char> MultiMeshDevice::next_slot() {
  check(cudaEventRecord(slot_is_free_[slot_].get(), executor_.stream()), "uploading");
  slot_ = (slot_ + 1) % kSendingSlots;
  check(cudaEventSynchronize(slot_is_free_[slot_].get()), "uploading");
  return {slots_.data() + slot_ * kSlotBytes, kSlotBytes};
}

void MultiMeshDevice::send(std::span<const char> bytes, char* to) {
  check(cudaMemcpyAsync(to, bytes.data(), bytes.size(), cudaMemcpyHostToDevice, executor_.stream()),
        "uploading");
}

std::span<const char> MultiMeshDevice::fetch(const char* from, size_t bytes) {
  const std::span slot(slots_.data() + kSendingSlots * kSlotBytes, lesser(bytes, kSlotBytes));
  check(cudaMemcpyAsync(slot.data(), from, slot.size(), cudaMemcpyDeviceToHost, executor_.stream()),
        "downloading");
  check(cudaEventRecord(slot_is_free_.back().get(), executor_.stream()), "downloading");
  check(cudaEventSynchronize(slot_is_free_.back().get()), "running a kernel");
  return slot;
}

}  // namespace meshgauge::gpu
