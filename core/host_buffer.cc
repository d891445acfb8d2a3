#include "core/host_buffer.h"

#include <sys/mman.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>

#include "core/geometry/host_device.h"
#include "core/memory_budget.h"
#include "core/spill.h"

namespace meshgauge {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// Sanitizers see only what comes from malloc.
#ifdef MESHGAUGE_SANITIZED
constexpr size_t kMappedFrom = SIZE_MAX;
#else
constexpr size_t kMappedFrom = kHugePage;
#endif

bool is_mapped(size_t bytes) { return bytes >= kMappedFrom; }

size_t in_huge_pages(size_t bytes) { return divide_up(bytes, kHugePage) * kHugePage; }

// Towards the limit on memory.
size_t counted(size_t bytes) { return bytes < kHugePage ? 0 : in_huge_pages(bytes); }

// The kernel zeroes fresh pages, which takes as long as a light pass over a mesh. So a few freed blocks are
// kept for the next step or the next file.
class SpareBlocks {
 public:
  // Part of the smallest that is large enough, or else the largest, which may be empty.
  std::span<char> take(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    std::span<char>* best = &*std::ranges::max_element(blocks_, {}, &std::span<char>::size);
    for (std::span<char>& block : blocks_) {
      if (block.size() >= bytes && block.size() < best->size()) best = &block;
    }
    const std::span<char> taken = best->first(std::min(bytes, best->size()));
    *best = best->subspan(taken.size());
    kept_bytes_ -= taken.size();
    return taken;
  }

  bool keep(std::span<char> block) {
    const std::scoped_lock lock(mutex_);
    const size_t total = kept_bytes_ + block.size();
    if (total > kMaxBytes || (total > kAlwaysKept && total > memory_limit() / 16)) return false;
    kept_bytes_ += block.size();
    *std::ranges::find(blocks_, size_t{0}, &std::span<char>::size) = block;
    return true;
  }

 private:
  static constexpr size_t kMaxBytes = size_t{64} << 20;
  static constexpr size_t kAlwaysKept = size_t{4} << 20;

  std::mutex mutex_;
  std::array<std::span<char>, kMaxBytes / kHugePage> blocks_;
  size_t kept_bytes_ = 0;
};

constinit SpareBlocks spare_blocks;

// Grows `block`, which may be empty, to at least `bytes`.
std::span<char> map_pages(std::span<char> block, size_t bytes) {
  bytes = in_huge_pages(bytes);
  const bool is_new = block.empty();
  if (is_new) block = spare_blocks.take(bytes);
  if (block.size() >= bytes) return block;
  void* moved = block.empty()
                    ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                    : mremap(block.data(), block.size(), bytes, MREMAP_MAYMOVE);
  if (moved == MAP_FAILED) {
    if (is_new && !block.empty()) munmap(block.data(), block.size());
    throw std::bad_alloc();
  }
  // With small pages, faults cost more than parsing. A kernel that declines is merely slower.
  madvise(moved, bytes, MADV_HUGEPAGE);
  return {static_cast<char*>(moved), bytes};
}

}  // namespace

HostMemory::~HostMemory() {
  if (is_spilled_) {
    shrink_spilled({static_cast<char*>(data_), bytes_}, 0);
    return;
  }
  if (bytes_ >= kHugePage) release_memory(counted(bytes_));
  if (is_mapped(bytes_)) {
    if (!spare_blocks.keep({static_cast<char*>(data_), bytes_})) munmap(data_, bytes_);
  } else if (bytes_ > 0) {
    std::free(data_);
  }
}

void HostMemory::trim(size_t bytes) {
  const size_t kept = std::max(kHugePage, in_huge_pages(bytes));
  if (kept >= bytes_) return;
  if (is_spilled_) {
    shrink_spilled({static_cast<char*>(data_), std::exchange(bytes_, kept)}, kept);
  } else if (is_mapped(bytes_) && munmap(static_cast<char*>(data_) + kept, bytes_ - kept) == 0) {
    release_memory(std::exchange(bytes_, kept) - kept);
  }
}

void HostMemory::grow(size_t bytes) {
  const size_t more = counted(bytes) - (is_spilled_ ? 0 : counted(bytes_));
  if (is_spilled_ || (more > 0 && !claim_memory(more))) {
    try {
      spill(bytes);
      return;
    } catch (const std::bad_alloc&) {
      // A mesh that fits must not need a disk.
      if (!claim_memory_reserve(more)) throw;
    }
  }
  try {
    if (is_spilled_) {
      HostMemory resident;
      resident.grow_in_memory(bytes);
      std::memcpy(resident.data_, data_, bytes_);
      swap(resident);
    } else {
      grow_in_memory(bytes);
    }
  } catch (const std::bad_alloc&) {
    release_memory(more);
    throw;
  }
}

void HostMemory::spill(size_t bytes) {
  const std::span<char> block = grow_spilled(
      is_spilled_ ? std::span(static_cast<char*>(data_), bytes_) : std::span<char>(), in_huge_pages(bytes));
  if (!is_spilled_) {
    std::copy_n(static_cast<const char*>(data_), bytes_, block.data());
    *this = {};
  }
  data_ = block.data();
  bytes_ = block.size();
  is_spilled_ = true;
}

void HostMemory::grow_in_memory(size_t bytes) {
  if (!is_mapped(bytes)) {
    void* moved = std::realloc(data_, bytes);
    if (moved == nullptr) throw std::bad_alloc();
    data_ = moved;
    bytes_ = bytes;
    return;
  }
  const std::span<char> block = map_pages({static_cast<char*>(data_), is_mapped(bytes_) ? bytes_ : 0}, bytes);
  if (data_ != nullptr && !is_mapped(bytes_)) {
    std::memcpy(block.data(), data_, bytes_);
    std::free(data_);
  }
  data_ = block.data();
  bytes_ = block.size();
}

}  // namespace meshgauge
