#include "gpu/memory.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/geometry/host_device.h"
#include "gpu/check.h"

namespace meshgauge::gpu {
namespace {

constexpr size_t kSmallestBlock = size_t{64} << 10;
// One of these is likely to set the peak, and freeing others costs little beside the work that fills it.
constexpr size_t kHugeBlock = size_t{1} << 30;
constexpr size_t kAlwaysAffordableSpare = size_t{1} << 30;

// Sixteen sizes to each doubling, so that similar meshes share blocks.
size_t rounded_up(size_t bytes) {
  const size_t step = std::max(kSmallestBlock, std::bit_floor(bytes) / 16);
  return divide_up(bytes, step) * step;
}

}  // namespace

MemoryPool::Block MemoryPool::take(size_t bytes) {
  if (bytes == 0) return {};
  Block block{nullptr, reuse_ ? rounded_up(bytes) : bytes};
  if (const auto spare = spare_.lower_bound(block.bytes);
      spare != spare_.end() && spare->first <= 4 * block.bytes) {
    block = {spare->second, spare->first};
    spare_bytes_ -= block.bytes;
    spare_.erase(spare);
  } else {
    const bool has_much_to_spare = spare_bytes_ > std::max(kAlwaysAffordableSpare, 2 * used_bytes_);
    if (block.bytes >= kHugeBlock || (block.bytes > kSmallestBlock && has_much_to_spare)) release_spare();
    if (cudaMalloc(&block.address, block.bytes) != cudaSuccess) {
      cudaGetLastError();
      release_spare();
      const std::string action = fmt::format("allocating {} MiB", divide_up(bytes, 1 << 20));
      check(cudaMalloc(&block.address, block.bytes), action.c_str());
    }
  }
  used_bytes_ += block.bytes;
  peak_bytes_ = std::max(peak_bytes_, used_bytes_ + spare_bytes_);
  return block;
}

void MemoryPool::give_back(Block block) {
  if (block.address == nullptr) return;
  used_bytes_ -= block.bytes;
  if (!reuse_) {
    cudaFree(block.address);
    return;
  }
  spare_.emplace(block.bytes, block.address);
  spare_bytes_ += block.bytes;
}

void MemoryPool::release_spare() {
  for (const auto& [bytes, address] : spare_) cudaFree(address);
  spare_.clear();
  spare_bytes_ = 0;
}

}  // namespace meshgauge::gpu
