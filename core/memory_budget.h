// Keeps count of the large blocks that are in memory, so that a program that would outgrow its limit can
// spill them, or else fail with a message instead of being killed. A library sets no limit: the process isn't
// its own.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace meshgauge {

// Call these two before any thread starts. Without `bytes`, the limit is what the system allows.
void limit_memory(std::optional<std::uint64_t> bytes);

// For work that goes through its arrays mostly in order. Any other would only thrash.
void allow_spilling();

bool may_spill();

// The limit that was set, or else usable_memory().
std::uint64_t memory_limit();

// Whether so many more bytes would leave most of the limit free.
bool is_memory_ample_for(std::size_t bytes);

// Counts more bytes as being in memory. False if they should spill instead. Throws OutOfMemory if they
// neither fit nor may spill.
bool claim_memory(std::size_t bytes);

// The same up to the whole limit, for bytes that couldn't spill. False if they don't fit.
bool claim_memory_reserve(std::size_t bytes);

void release_memory(std::size_t bytes);

// Counts many small blocks, for as long as it lives. Threads may add to it at once.
class MemoryClaim {
 public:
  MemoryClaim() = default;
  MemoryClaim(const MemoryClaim&) = delete;
  MemoryClaim& operator=(const MemoryClaim&) = delete;
  ~MemoryClaim() { release_memory(bytes_); }

  void add(std::size_t bytes);

 private:
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace meshgauge
