// What this process may use of the machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace meshgauge {

// The cores in the affinity mask, or fewer under a cgroup quota.
unsigned usable_cores();

// Physical memory, or less under a cgroup's limit or that of `ulimit -d` or `-v`.
std::uint64_t usable_memory();

// Where the system says which cgroups a process is in, and what their limits are.
struct CgroupFiles {
  std::string membership = "/proc/self/cgroup";
  std::string mount = "/sys/fs/cgroup";
};

// The tightest limit on those groups and on their ancestors, for cgroup v1 and v2. The two are read apart,
// since the files take longer than a small mesh does, and one such mesh needs only the first.
std::optional<std::uint64_t> cgroup_cores(const CgroupFiles& files = {});
std::optional<std::uint64_t> cgroup_memory(const CgroupFiles& files = {});

}  // namespace meshgauge
