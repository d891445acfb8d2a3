#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "gpu/pinned_memory.h"

struct CUstream_st;
struct CUevent_st;

namespace meshgauge::gpu {

using Stream = CUstream_st*;

// Moves large arrays across the bus at its full speed. Pinning memory is slow, so each thread has just two
// small slots: it works on one while the other is in flight.
class PinnedRing {
 public:
  static constexpr std::size_t kSlotBytes = std::size_t{1} << 20;

  // Gets the piece that starts at `offset`, on any thread.
  using Visit = std::function<void(std::size_t offset, std::span<char> piece)>;

  // `register_flags` are those of cudaHostRegister.
  PinnedRing(int device, Stream stream, unsigned register_flags = 0)
      : device_(device), stream_(stream), register_flags_(register_flags) {}
  PinnedRing(const PinnedRing&) = delete;
  PinnedRing& operator=(const PinnedRing&) = delete;
  ~PinnedRing() { unpin(); }

  void upload(Workers& workers, char* destination, std::size_t bytes, const Visit& fill);
  void download(Workers& workers, const char* source, std::size_t bytes, const Visit& drain);

  bool is_pinned() const { return memory_ && memory_->is_pinned(); }

 private:
  using Transfer = std::function<void(std::size_t offset, std::span<char> slot, CUevent_st* done)>;

  void for_each_piece(Workers& workers, std::size_t bytes, const Transfer& transfer);
  void pin(Workers& workers, std::size_t slots);
  void unpin();

  int device_;
  Stream stream_;
  unsigned register_flags_;
  std::optional<PinnedMemory> memory_;
  std::vector<CUevent_st*> events_;  // One for each slot.
};

}  // namespace meshgauge::gpu
