// The arithmetic of a launch, apart from CUDA so that it can be tested anywhere.
#pragma once

#include "core/exec/executor.h"

namespace meshgauge::gpu {

// Reductions work in whole warps, and a kernel's registers may not allow the largest block.
inline int block_size_for(int requested, int suggested, int largest) {
  if (requested == 0) return suggested;
  constexpr int kWarp = kLanes;
  return lesser((requested + kWarp - 1) / kWarp * kWarp, largest / kWarp * kWarp);
}

// Kernels stride over their work, so a grid needs only enough blocks to keep the GPU full. Several waves even
// out blocks that take longer than others.
inline int grid_size_for(size_t threads, int block, int resident_blocks) {
  constexpr size_t kWaves = 32;
  return static_cast<int>(lesser(divide_up(threads, block), kWaves * resident_blocks));
}

}  // namespace meshgauge::gpu
