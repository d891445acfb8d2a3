#pragma once

#include <cstdint>
#include <string>

struct CUctx_st;

namespace meshgauge::gpu {

struct DeviceInfo {
  std::string name;
  int major = 0;
  int minor = 0;
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
};

// At least 1. Throws kNoDevice with the cause otherwise.
int count_devices();

DeviceInfo describe_device(int ordinal);

// Empty for a GPU that can be used, as far as can be told without starting it.
std::string why_unusable(int ordinal);
std::string why_unusable(int major, int minor, bool is_prohibited);

// How many operations on doubles it can start in each cycle. Throws if it is unusable.
double double_precision_lanes(int ordinal);

// Whether kernels on the GPU, which must be current, can use this address.
bool is_reachable(const void* address, int ordinal);

// Makes a GPU's primary context the calling thread's, and later puts back whatever context it had, or none.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  CUctx_st* previous_ = nullptr;
};

}  // namespace meshgauge::gpu
