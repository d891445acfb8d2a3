// What this process may use of the machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace meshgauge {

// The cores in the affinity mask, or fewer under a cgroup quota.
unsigned usable_cores();

// Physical memory, or less under a cgroup limit.
std::uint64_t usable_memory();

struct CgroupLimits {
  std::optional<unsigned> cores;
  std::optional<std::uint64_t> memory;
};

// The tightest limits on the groups that `membership` lists and on their ancestors, for cgroup v1 and v2.
CgroupLimits read_cgroup_limits(const std::string& membership = "/proc/self/cgroup",
                                const std::string& mount = "/sys/fs/cgroup");

}  // namespace meshgauge
