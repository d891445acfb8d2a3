#pragma once

#include "core/host_buffer.h"
#include "core/workers.h"

namespace meshgauge::gpu {

// Host memory that the GPU reaches at the bus's full speed. No copy may be using it when it is dropped.
class PinnedMemory {
 public:
  // `flags` are those of cudaHostRegister.
  PinnedMemory(Workers& workers, std::size_t bytes, unsigned flags = 0);
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;
  ~PinnedMemory();

  char* data() { return memory_.data(); }

  // Not every system can. Copies from pageable memory are as right, and only slower.
  bool is_pinned() const { return is_pinned_; }

 private:
  HostBuffer<char> memory_;
  bool is_pinned_ = false;
};

}  // namespace meshgauge::gpu
