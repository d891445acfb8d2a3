#include "core/memory_budget.h"

#include <fmt/format.h>
#include <sys/sysinfo.h>

#include <atomic>

#include "core/error.h"
#include "core/machine.h"

namespace meshgauge {
namespace {

// Asking the system for its limit would slow down small meshes.
constexpr uint64_t kAlwaysFits = uint64_t{16} << 20;

struct MemoryBudget {
  bool is_limited = false;
  bool may_spill = false;
  std::optional<uint64_t> given;
  std::atomic<uint64_t> claimed = 0;
  std::atomic<bool> has_spilled = false;
};

constinit MemoryBudget memory_budget;

// These two don't change while it runs, and asking takes longer than a small allocation.
uint64_t system_memory() {
  static const uint64_t bytes = usable_memory();
  return bytes;
}

uint64_t swap_bytes() {
  static const uint64_t bytes = [] {
    struct sysinfo system{};
    return sysinfo(&system) == 0 ? uint64_t{system.totalswap} * system.mem_unit : 0;
  }();
  return bytes;
}

uint64_t most_to_claim() {
  // The rest holds the pages of spilled blocks that are in use, and all that is small.
  if (memory_budget.may_spill) return memory_limit() / (memory_budget.has_spilled ? 4 : 2);
  return memory_budget.given ? *memory_budget.given : system_memory() + swap_bytes();
}

}  // namespace

void limit_memory(std::optional<uint64_t> bytes) {
  memory_budget.is_limited = true;
  memory_budget.given = bytes;
}

void allow_spilling() { memory_budget.may_spill = true; }

bool may_spill() { return memory_budget.may_spill; }

uint64_t memory_limit() { return memory_budget.given ? *memory_budget.given : system_memory(); }

bool is_memory_ample_for(size_t bytes) {
  const uint64_t total = memory_budget.claimed + bytes;
  return !memory_budget.is_limited || total <= kAlwaysFits / 2 || total <= memory_limit() / 4;
}

bool claim_memory(size_t bytes) {
  const uint64_t total = memory_budget.claimed += bytes;
  if (!memory_budget.is_limited || total <= kAlwaysFits || total <= most_to_claim()) return true;
  release_memory(bytes);
  if (memory_budget.may_spill) {
    memory_budget.has_spilled = true;
    return false;
  }
  throw OutOfMemory(
      fmt::format("this needs more than the {} MiB of memory that it may use; only the default "
                  "sections of 'stats' can do with less",
                  memory_limit() >> 20));
}

bool claim_memory_reserve(size_t bytes) {
  const uint64_t total = memory_budget.claimed += bytes;
  if (total <= memory_limit()) return true;
  release_memory(bytes);
  return false;
}

void release_memory(size_t bytes) { memory_budget.claimed -= bytes; }

void MemoryClaim::add(size_t bytes) {
  if (claim_memory(bytes)) bytes_ += bytes;
}

}  // namespace meshgauge
