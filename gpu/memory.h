#pragma once

#include <cstddef>
#include <cstdlib>
#include <map>
#include <utility>

namespace meshgauge::gpu {

// Device memory for one stream. Freed blocks are kept for reuse, since cudaFree waits for the whole device.
class MemoryPool {
 public:
  struct Block {
    void* address = nullptr;
    std::size_t bytes = 0;
  };

  MemoryPool() = default;
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool() { release_spare(); }

  Block take(std::size_t bytes);
  void give_back(Block block);
  void release_spare();

  // The most that was held, spare blocks included, since the last call.
  std::size_t take_peak() { return std::exchange(peak_bytes_, used_bytes_ + spare_bytes_); }

 private:
  // With exact sizes and no reuse, compute-sanitizer sees every overrun.
  bool reuse_ = std::getenv("MESHGAUGE_EXACT_GPU_MEMORY") == nullptr;
  std::multimap<std::size_t, void*> spare_;
  std::size_t used_bytes_ = 0;
  std::size_t spare_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

template <class T>
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  DeviceBuffer(MemoryPool& pool, std::size_t size)
      : pool_(&pool), block_(pool.take(size * sizeof(T))), size_(size) {}
  DeviceBuffer(DeviceBuffer&& other) noexcept { swap(other); }
  DeviceBuffer& operator=(DeviceBuffer&& other) noexcept {
    DeviceBuffer(std::move(other)).swap(*this);
    return *this;
  }
  ~DeviceBuffer() {
    if (pool_ != nullptr) pool_->give_back(block_);
  }

  // Someone else's elements, which must outlive it.
  static DeviceBuffer over(T* data, std::size_t size) {
    DeviceBuffer buffer;
    buffer.block_.address = data;
    buffer.size_ = size;
    return buffer;
  }

  T* data() { return static_cast<T*>(block_.address); }
  const T* data() const { return static_cast<const T*>(block_.address); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  void swap(DeviceBuffer& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(block_, other.block_);
    std::swap(size_, other.size_);
  }

  MemoryPool* pool_ = nullptr;
  MemoryPool::Block block_;
  std::size_t size_ = 0;
};

}  // namespace meshgauge::gpu
