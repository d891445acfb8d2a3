#include "gpu/pinned_memory.h"

#include <cuda_runtime_api.h>

namespace meshgauge::gpu {

PinnedMemory::PinnedMemory(Workers& workers, size_t bytes, unsigned flags) : memory_(bytes) {
  // Registering huge pages that are already there is quicker than cudaHostAlloc.
  workers.run_ranges(bytes, size_t{2} << 20, [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; at += 4096) memory_[at] = 0;
  });
  is_pinned_ = cudaHostRegister(memory_.data(), bytes, flags) == cudaSuccess;
  if (!is_pinned_) cudaGetLastError();
}

PinnedMemory::~PinnedMemory() {
  if (is_pinned_) cudaHostUnregister(memory_.data());
}

}  // namespace meshgauge::gpu
