#include "gpu/devices.h"

#include <cuda.h>

#include "gpu/check.h"

namespace meshgauge::gpu {
namespace {

// The runtime has no call for contexts, and linking the driver would need one to be installed.
template <class Function>
Function* driver_function(const char* name) {
  void* address = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &address, CUDA_VERSION, cudaEnableDefault), name);
  return reinterpret_cast<Function*>(address);
}

struct Contexts {
  decltype(&cuCtxGetCurrent) get = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  decltype(&cuCtxSetCurrent) set = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
};

const Contexts& contexts() {
  static const Contexts functions;
  return functions;
}

}  // namespace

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

bool is_reachable(const void* address, int ordinal) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "looking at an array");
  return attributes.type == cudaMemoryTypeDevice ? attributes.device == ordinal
                                                 : attributes.type != cudaMemoryTypeUnregistered;
}

DeviceScope::DeviceScope(int ordinal) {
  if (const int count = count_devices(); ordinal < 0 || ordinal >= count) {
    throw Error(ErrorCode::kNoDevice,
                "there is no GPU " + std::to_string(ordinal) + ": this machine has " + std::to_string(count));
  }
  contexts().get(&previous_);
  check(cudaSetDevice(ordinal), "starting");
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has already found the functions.
DeviceScope::~DeviceScope() { contexts().set(previous_); }

}  // namespace meshgauge::gpu
