#pragma once

#include <cstdint>
#include <string>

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

// Makes a device the calling thread's, and later puts back the one it had.
class DeviceScope {
 public:
  explicit DeviceScope(int ordinal);
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int previous_ = 0;
  int ordinal_;
};

}  // namespace meshgauge::gpu
