#include "core/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "geometry/host_device.h"

namespace meshgauge {
namespace {

// "max", -1 and a missing file all leave a number at or below 0, which means no limit.
struct Numbers {
  int64_t first = 0;
  int64_t second = 0;
};

Numbers read_numbers(const std::string& path) {
  Numbers numbers;
  std::ifstream(path) >> numbers.first >> numbers.second;
  return numbers;
}

void tighten_cores(CgroupLimits& limits, int64_t quota, int64_t period) {
  if (quota <= 0 || period <= 0) return;
  const auto cores = static_cast<unsigned>(divide_up(quota, period));
  limits.cores = std::min(cores, limits.cores.value_or(cores));
}

void tighten_memory(CgroupLimits& limits, int64_t bytes) {
  if (bytes > 0) limits.memory = std::min<uint64_t>(bytes, limits.memory.value_or(bytes));
}

void tighten(CgroupLimits& limits, const std::string& mount, const std::string& controllers,
             const std::string& group) {
  if (controllers == ",,") {
    const Numbers cpu = read_numbers(mount + group + "/cpu.max");
    tighten_cores(limits, cpu.first, cpu.second);
    tighten_memory(limits, read_numbers(mount + group + "/memory.max").first);
  } else if (controllers.find(",cpu,") != std::string::npos) {
    const std::string folder = mount + "/cpu" + group;
    tighten_cores(limits, read_numbers(folder + "/cpu.cfs_quota_us").first,
                  read_numbers(folder + "/cpu.cfs_period_us").first);
  } else if (controllers.find(",memory,") != std::string::npos) {
    tighten_memory(limits, read_numbers(mount + "/memory" + group + "/memory.limit_in_bytes").first);
  }
}

const CgroupLimits& own_limits() {
  static const CgroupLimits limits = read_cgroup_limits();
  return limits;
}

}  // namespace

CgroupLimits read_cgroup_limits(const std::string& membership, const std::string& mount) {
  CgroupLimits limits;
  std::ifstream lines(membership);
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, group)) {
    if (group == "/") group.clear();
    while (true) {
      tighten(limits, mount, "," + controllers + ",", group);
      const size_t slash = group.rfind('/');
      if (slash == std::string::npos) break;
      group.resize(slash);
    }
  }
  return limits;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  const unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? static_cast<unsigned>(CPU_COUNT(&allowed))
                             : std::thread::hardware_concurrency();
  return std::max(1U, std::min(cores, own_limits().cores.value_or(cores)));
}

uint64_t usable_memory() {
  const auto physical =
      static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  return std::min(physical, own_limits().memory.value_or(physical));
}

}  // namespace meshgauge
