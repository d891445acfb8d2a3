#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "core/error.h"

namespace meshgauge::gpu {

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or a later launch would be blamed for it.
  throw Error(status == cudaErrorMemoryAllocation ? ErrorCode::kDeviceMemory : ErrorCode::kDeviceFault,
              std::string("the GPU failed at ") + action + ": " + cudaGetErrorString(status));
}

}  // namespace meshgauge::gpu
