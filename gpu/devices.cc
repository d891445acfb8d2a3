#include "gpu/devices.h"

#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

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

int attribute_of(int ordinal, cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, ordinal), "describing itself");
  return value;
}

void require_usable(int ordinal) {
  if (const int count = count_devices(); ordinal < 0 || ordinal >= count) {
    throw Error(ErrorCode::kNoDevice, fmt::format("there is no GPU {}: this machine has {}", ordinal, count));
  }
  if (const std::string why = why_unusable(ordinal); !why.empty()) {
    throw Error(ErrorCode::kNoDevice, fmt::format("GPU {} can't be used: {}", ordinal, why));
  }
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

std::string why_unusable(int major, int minor, bool is_prohibited) {
  if (std::pair(major, minor) < std::pair(7, 5)) {
    return fmt::format("its compute capability is {}.{}, and 7.5 is needed", major, minor);
  }
  return is_prohibited ? "its compute mode prohibits all use" : "";
}

std::string why_unusable(int ordinal) {
  return why_unusable(attribute_of(ordinal, cudaDevAttrComputeCapabilityMajor),
                      attribute_of(ordinal, cudaDevAttrComputeCapabilityMinor),
                      attribute_of(ordinal, cudaDevAttrComputeMode) == cudaComputeModeProhibited);
}

double double_precision_lanes(int ordinal) {
  require_usable(ordinal);
  // Turing and the A100 have half the single-precision lanes of later multiprocessors.
  const std::pair capability(attribute_of(ordinal, cudaDevAttrComputeCapabilityMajor),
                             attribute_of(ordinal, cudaDevAttrComputeCapabilityMinor));
  const double single_lanes = capability <= std::pair(8, 0) ? 64 : 128;
  return attribute_of(ordinal, cudaDevAttrMultiProcessorCount) * single_lanes /
         std::max(1, attribute_of(ordinal, cudaDevAttrSingleToDoublePrecisionPerfRatio));
}

bool is_reachable(const void* address, int ordinal) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "looking at an array");
  return attributes.type == cudaMemoryTypeDevice ? attributes.device == ordinal
                                                 : attributes.type != cudaMemoryTypeUnregistered;
}

DeviceScope::DeviceScope(int ordinal) {
  require_usable(ordinal);
  contexts().get(&previous_);
  check(cudaSetDevice(ordinal), "starting");
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has already found the functions.
DeviceScope::~DeviceScope() { contexts().set(previous_); }

}  // namespace meshgauge::gpu
