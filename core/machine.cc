#include "core/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "core/geometry/host_device.h"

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

// limit_in(folder, is_v2) gives that of one group, or at most 0.
std::optional<uint64_t> tightest_limit(const CgroupFiles& files, const std::string& controller,
                                       int64_t (*limit_in)(const std::string& folder, bool is_v2)) {
  std::optional<uint64_t> tightest;
  std::ifstream lines(files.membership);
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, group)) {
    const bool is_v2 = controllers.empty();
    if (!is_v2 && ("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    const std::string root = is_v2 ? files.mount : files.mount + "/" + controller;
    if (group == "/") group.clear();
    while (true) {
      const int64_t limit = limit_in(root + group, is_v2);
      if (limit > 0) tightest = std::min<uint64_t>(limit, tightest.value_or(limit));
      const size_t slash = group.rfind('/');
      if (slash == std::string::npos) break;
      group.resize(slash);
    }
  }
  return tightest;
}

int64_t cores_in(const std::string& folder, bool is_v2) {
  auto [quota, period] = read_numbers(folder + (is_v2 ? "/cpu.max" : "/cpu.cfs_quota_us"));
  if (quota <= 0) return 0;
  if (!is_v2) period = read_numbers(folder + "/cpu.cfs_period_us").first;
  return period > 0 ? static_cast<int64_t>(divide_up(quota, period)) : 0;
}

int64_t memory_in(const std::string& folder, bool is_v2) {
  return read_numbers(folder + (is_v2 ? "/memory.max" : "/memory.limit_in_bytes")).first;
}

}  // namespace

std::optional<uint64_t> cgroup_cores(const CgroupFiles& files) {
  return tightest_limit(files, "cpu", cores_in);
}

std::optional<uint64_t> cgroup_memory(const CgroupFiles& files) {
  return tightest_limit(files, "memory", memory_in);
}

unsigned usable_cores() {
  static const std::optional<uint64_t> limit = cgroup_cores();
  cpu_set_t allowed;
  const unsigned cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? static_cast<unsigned>(CPU_COUNT(&allowed))
                             : std::thread::hardware_concurrency();
  return std::max(1U, static_cast<unsigned>(std::min<uint64_t>(cores, limit.value_or(cores))));
}

uint64_t usable_memory() {
  static const std::optional<uint64_t> limit = cgroup_memory();
  const auto physical =
      static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  uint64_t usable = std::min(physical, limit.value_or(physical));
  for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
    if (rlimit own{}; getrlimit(resource, &own) == 0) usable = std::min<uint64_t>(usable, own.rlim_cur);
  }
  return usable;
}

}  // namespace meshgauge
