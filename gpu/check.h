#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "core/error.h"

namespace meshgauge::gpu {

inline ErrorCode code_of(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation:
      return ErrorCode::kDeviceMemory;
    // It is taken, or this build has no code that it can run.
    case cudaErrorDevicesUnavailable:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return ErrorCode::kNoDevice;
    default:
      return ErrorCode::kDeviceFault;
  }
}

inline void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or a later launch would be blamed for it.
  throw Error(code_of(status),
              std::string("the GPU failed at ") + action + ": " + cudaGetErrorString(status));
}

}  // namespace meshgauge::gpu
