#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "core/geometry/assertion.h"

namespace meshgauge {

// Uninitialised memory. Large blocks use huge pages and grow without being copied. They count
// towards the limit of core/memory_budget.h, and may spill to disk beyond it.
class HostMemory {
 public:
  HostMemory() = default;
  HostMemory(HostMemory&& other) noexcept { swap(other); }
  HostMemory& operator=(HostMemory&& other) noexcept {
    HostMemory(std::move(other)).swap(*this);
    return *this;
  }
  ~HostMemory();

  // Someone else's, which it never frees. It counts as 0 bytes, and must not grow.
  static HostMemory over(void* data) {
    HostMemory memory;
    memory.data_ = data;
    return memory;
  }

  // Keeps the contents. Throws std::bad_alloc.
  void grow(std::size_t bytes);

  // Gives back the whole huge pages beyond `bytes`.
  void trim(std::size_t bytes);

  void* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }

 private:
  void swap(HostMemory& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    std::swap(is_spilled_, other.is_spilled_);
  }

  void grow_in_memory(std::size_t bytes);
  void spill(std::size_t bytes);

  void* data_ = nullptr;
  std::size_t bytes_ = 0;
  bool is_spilled_ = false;
};

// Like std::vector, but new elements are left unwritten, so the threads that fill them also fault them in.
template <class T>
class HostBuffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  HostBuffer() = default;
  explicit HostBuffer(std::size_t size) : size_(size) { reserve(size); }
  explicit HostBuffer(std::span<const T> values) { append(values); }
  HostBuffer(HostBuffer&& other) noexcept
      : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
  HostBuffer& operator=(HostBuffer&& other) noexcept {
    memory_ = std::move(other.memory_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }
  ~HostBuffer() = default;

  // Someone else's elements, which must outlive it. Its size must not change.
  static HostBuffer over(T* data, std::size_t size) {
    HostBuffer buffer;
    buffer.memory_ = HostMemory::over(data);
    buffer.size_ = size;
    return buffer;
  }

  T* data() { return static_cast<T*>(memory_.data()); }
  const T* data() const { return static_cast<const T*>(memory_.data()); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](std::size_t index) {
    MG_ASSERT(index < size_);
    return data()[index];
  }
  const T& operator[](std::size_t index) const {
    MG_ASSERT(index < size_);
    return data()[index];
  }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool has_room_for(std::size_t size) const { return size * sizeof(T) <= memory_.bytes(); }

  void reserve(std::size_t size) {
    if (!has_room_for(size)) memory_.grow(size * sizeof(T));
  }
  __attribute__((always_inline)) void resize(std::size_t size) {
    if (!has_room_for(size)) [[unlikely]] {
      memory_.grow(std::max(size * sizeof(T), memory_.bytes() + memory_.bytes() / 2));
    }
    size_ = size;
  }
  void resize(std::size_t size, const T& filler) {
    const std::size_t kept = std::min(size, size_);
    resize(size);
    std::fill(begin() + kept, end(), filler);
  }
  void clear() { size_ = 0; }
  void trim() { memory_.trim(size_ * sizeof(T)); }

  __attribute__((always_inline)) void push_back(T value) {
    resize(size_ + 1);
    data()[size_ - 1] = value;
  }
  void append(std::span<const T> values) {
    resize(size_ + values.size());
    std::copy(values.begin(), values.end(), end() - values.size());
  }

 private:
  HostMemory memory_;
  std::size_t size_ = 0;
};

}  // namespace meshgauge
