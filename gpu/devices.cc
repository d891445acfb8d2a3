#include "gpu/devices.h"

#include "gpu/check.h"

namespace meshgauge::gpu {

int count_devices() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  cudaGetLastError();
  std::string cause = cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status);
  // The static runtime gives this answer for a missing driver too.
  if (status == cudaErrorInsufficientDriver) {
    int version = 0;
    cudaDriverGetVersion(&version);
    cause = version == 0 ? "no NVIDIA driver is installed"
                         : "the NVIDIA driver is older than 580, which CUDA 13 needs";
  }
  throw Error(ErrorCode::kNoDevice, "there is no usable GPU: " + cause);
}

DeviceInfo describe_device(int ordinal) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "describing itself");
  return {properties.name, properties.major, properties.minor, properties.multiProcessorCount,
          properties.totalGlobalMem};
}

DeviceScope::DeviceScope(int ordinal) : ordinal_(ordinal) {
  if (const int count = count_devices(); ordinal >= count) {
    throw Error(ErrorCode::kNoDevice,
                "there is no GPU " + std::to_string(ordinal) + ": this machine has " + std::to_string(count));
  }
  check(cudaGetDevice(&previous_), "starting");
  check(cudaSetDevice(ordinal), "starting");
}

DeviceScope::~DeviceScope() {
  if (previous_ != ordinal_) cudaSetDevice(previous_);
}

}  // namespace meshgauge::gpu
