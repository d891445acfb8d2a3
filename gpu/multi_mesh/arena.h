#pragma once

#include <vector>

#include "gpu/multi_mesh/device.h"

namespace meshgauge::multi_mesh {

// The device memory of one group of meshes, cut from a few large slabs.
class Arena {
 public:
  struct Block {
    char* address = nullptr;
    size_t bytes = 0;
  };

  Arena(Device& device, size_t limit);

  // These two throw kDeviceMemory past the limit. Blocks from the second follow each other, so that one
  // transfer can fill many.
  Block take(size_t bytes);
  Block take_next(size_t bytes);

  // For what a round needs once all its meshes have had their turn. Failing then would cost them all.
  Block take_past_limit(size_t bytes);

  // Kernels that use the block may not have been launched yet, so it waits for reuse_freed().
  void give_back(Block block) noexcept;
  void reuse_freed();

  // All blocks must have been given back.
  void reset();

  // It falls if the device turns out to have less.
  size_t limit() const { return limit_; }
  size_t held_bytes() const { return held_bytes_; }

 private:
  struct Slab {
    std::shared_ptr<char> memory;
    size_t bytes;
    bool is_used = false;
  };

  Block take(size_t bytes, size_t limit);
  Block cut(Block& rest, size_t bytes, size_t limit);
  Block unused_slab(size_t bytes, size_t limit);
  template <class Predicate>
  void drop_slabs(const Predicate& is_dropped);

  Device& device_;
  size_t limit_;
  size_t slab_bytes_;
  size_t held_bytes_ = 0;
  std::vector<Slab> slabs_;
  Block rest_;
  Block rest_for_next_;
  std::vector<std::vector<char*>> spare_;  // By size class.
  std::vector<Block> freed_;               // It has room for every block that was cut.
  size_t blocks_cut_ = 0;
};

template <class T>
class ArenaBuffer {
 public:
  ArenaBuffer() = default;
  ArenaBuffer(Arena& arena, Arena::Block block, size_t size) : arena_(&arena), block_(block), size_(size) {}
  ArenaBuffer(ArenaBuffer&& other) noexcept { swap(other); }
  ArenaBuffer& operator=(ArenaBuffer&& other) noexcept {
    ArenaBuffer(std::move(other)).swap(*this);
    return *this;
  }
  ~ArenaBuffer() {
    if (arena_ != nullptr) arena_->give_back(block_);
  }

  T* data() { return reinterpret_cast<T*>(block_.address); }
  const T* data() const { return reinterpret_cast<const T*>(block_.address); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  void swap(ArenaBuffer& other) noexcept {
    std::swap(arena_, other.arena_);
    std::swap(block_, other.block_);
    std::swap(size_, other.size_);
  }

  Arena* arena_ = nullptr;
  Arena::Block block_;
  size_t size_ = 0;
};

inline size_t aligned(size_t bytes) { return divide_up(bytes, kAlignment) * kAlignment; }

}  // namespace meshgauge::multi_mesh
