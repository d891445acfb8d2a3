#include "gpu/pinned_ring.h"

#include <algorithm>
#include <atomic>

#include "core/geometry/host_device.h"
#include "gpu/check.h"

namespace meshgauge::gpu {
namespace {

// More than this only fight over the bus.
constexpr size_t kMaxThreads = 16;

}  // namespace

void PinnedRing::pin(Workers& workers, size_t slots) {
  if (slots <= events_.size()) return;
  unpin();
  memory_.emplace(workers, slots * kSlotBytes, register_flags_);
  while (events_.size() < slots) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    events_.push_back(event);
  }
}

void PinnedRing::unpin() {
  if (!memory_) return;
  cudaStreamSynchronize(stream_);
  for (cudaEvent_t event : events_) cudaEventDestroy(event);
  events_.clear();
  memory_.reset();
}

void PinnedRing::for_each_piece(Workers& workers, size_t bytes, const Transfer& transfer) {
  const size_t pieces = divide_up(bytes, kSlotBytes);
  const size_t threads = std::min({size_t{workers.size()}, kMaxThreads, divide_up(pieces, 2)});
  pin(workers, 2 * threads);
  std::atomic<size_t> next = 0;
  workers.run(threads, [&](size_t thread, unsigned) {
    check(cudaSetDevice(device_), "starting a copy");
    for (size_t turn = 0, piece = next++; piece < pieces; ++turn, piece = next++) {
      const size_t slot = 2 * thread + turn % 2;
      const size_t offset = piece * kSlotBytes;
      check(cudaEventSynchronize(events_[slot]), "copying");
      transfer(offset, {memory_->data() + slot * kSlotBytes, std::min(kSlotBytes, bytes - offset)},
               events_[slot]);
    }
  });
}

void PinnedRing::upload(Workers& workers, char* destination, size_t bytes, const Visit& fill) {
  for_each_piece(workers, bytes, [&](size_t offset, std::span<char> slot, cudaEvent_t done) {
    fill(offset, slot);
    check(cudaMemcpyAsync(destination + offset, slot.data(), slot.size(), cudaMemcpyHostToDevice, stream_),
          "uploading");
    check(cudaEventRecord(done, stream_), "uploading");
  });
}

void PinnedRing::download(Workers& workers, const char* source, size_t bytes, const Visit& drain) {
  for_each_piece(workers, bytes, [&](size_t offset, std::span<char> slot, cudaEvent_t done) {
    check(cudaMemcpyAsync(slot.data(), source + offset, slot.size(), cudaMemcpyDeviceToHost, stream_),
          "downloading");
    check(cudaEventRecord(done, stream_), "downloading");
    check(cudaEventSynchronize(done), "downloading");
    drain(offset, slot);
  });
}

}  // namespace meshgauge::gpu
