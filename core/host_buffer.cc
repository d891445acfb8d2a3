#include "core/host_buffer.h"

#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "geometry/host_device.h"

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

}  // namespace

HostMemory::~HostMemory() {
  if (is_mapped(bytes_)) {
    munmap(data_, bytes_);
  } else {
    std::free(data_);
  }
}

void HostMemory::grow(size_t bytes) {
  if (!is_mapped(bytes)) {
    void* moved = std::realloc(data_, bytes);
    if (moved == nullptr) throw std::bad_alloc();
    data_ = moved;
    bytes_ = bytes;
    return;
  }
  bytes = divide_up(bytes, kHugePage) * kHugePage;
  void* moved = is_mapped(bytes_)
                    ? mremap(data_, bytes_, bytes, MREMAP_MAYMOVE)
                    : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (moved == MAP_FAILED) throw std::bad_alloc();
  // With small pages, faults cost more than parsing. A kernel that declines is merely slower.
  madvise(moved, bytes, MADV_HUGEPAGE);
  if (data_ != nullptr && !is_mapped(bytes_)) {
    std::memcpy(moved, data_, bytes_);
    std::free(data_);
  }
  data_ = moved;
  bytes_ = bytes;
}

}  // namespace meshgauge
