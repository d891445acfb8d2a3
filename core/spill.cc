#include "core/spill.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>

#include "core/error.h"
#include "core/machine.h"
#include "core/memory_budget.h"

namespace meshgauge {
namespace {

std::string spill_folder() {
  const char* folder = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

OutOfMemory cannot_spill(std::string_view cause) {
  return OutOfMemory(
      fmt::format("the mesh doesn't fit in {} MiB of memory, and the rest can't go to {}: {}; "
                  "set TMPDIR to a folder on a disk with room",
                  memory_limit() >> 20, spill_folder(), cause));
}

OutOfMemory cannot_spill(int error) { return cannot_spill(std::generic_category().message(error)); }

int open_nameless_file() {
  const int file = open(spill_folder().c_str(), O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, 0600);
  if (file >= 0) return file;
  // Network file systems have none, so there it has a name for a moment.
  std::string name = spill_folder() + "/meshgauge-XXXXXX";
  const int named = mkostemp(name.data(), O_CLOEXEC);
  if (named < 0) throw cannot_spill(errno);
  unlink(name.c_str());
  return named;
}

struct ResidentBytes {
  uint64_t all = 0;
  uint64_t of_files = 0;
};

// It allocates nothing, since memory may be short.
ResidentBytes resident_bytes() {
  std::array<char, 256> text{};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  std::ignore = read(file, text.data(), text.size() - 1);
  close(file);
  const auto page = static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  char* at = text.data();
  const auto next = [&] { return page * std::strtoull(at, &at, 10); };
  next();  // The size of the address space.
  return {next(), next()};
}

// While it is, a thread watches the memory.
constinit std::atomic<bool> is_spilling = false;

class SpilledBlocks {
 public:
  std::span<char> grow(std::span<char> block, size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (!is_spilling) watch();
    const int file = block.empty() ? open_nameless_file() : blocks_.at(block.data()).file;
    try {
      reserve(file, block.size(), bytes);
      void* data = block.empty() ? map(nullptr, bytes, file)
                                 : mremap(block.data(), block.size(), bytes, MREMAP_MAYMOVE);
      if (data == MAP_FAILED) throw std::bad_alloc();
      blocks_.erase(block.data());
      blocks_[static_cast<char*>(data)] = {file, bytes};
      return {static_cast<char*>(data), bytes};
    } catch (...) {
      // A request that failed may have taken all the room that there was.
      std::ignore = block.empty() ? close(file) : ftruncate(file, static_cast<off_t>(block.size()));
      throw;
    }
  }

  void shrink(std::span<char> block, size_t bytes) {
    std::unique_lock lock(mutex_);
    const int file = blocks_.at(block.data()).file;
    munmap(block.data() + bytes, block.size() - bytes);
    blocks_.at(block.data()).bytes = bytes;
    if (bytes == 0) blocks_.erase(block.data());
    lock.unlock();
    std::ignore = bytes == 0 ? close(file) : ftruncate(file, static_cast<off_t>(bytes));
  }

  void keep_within_limit() {
    if (Clock::now() < next_look_.load()) return;
    const std::scoped_lock lock(mutex_);
    trim_if_due();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::microseconds kInterval{200};

  struct Block {
    int file;
    size_t bytes;
  };

  uint64_t total_bytes() const {
    uint64_t total = 0;
    for (const auto& [data, block] : blocks_) total += block.bytes;
    return total;
  }

  void* map(void* at, size_t bytes, int file) const {
    void* data =
        mmap(at, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | (at == nullptr ? 0 : MAP_FIXED), file, 0);
    // Reading ahead maps megabytes at a touch, faster than trimming can follow. It pays only once the system
    // itself is short of memory, and really reads from the disk.
    if (data != MAP_FAILED && total_bytes() < usable_memory() / 2) madvise(data, bytes, MADV_RANDOM);
    return data;
  }

  // Beforehand, since a full disk would later show as a signal.
  void reserve(int file, size_t had, size_t bytes) const {
    const uint64_t total = total_bytes() + bytes - had;
    struct statfs system{};
    if (fstatfs(file, &system) == 0 && system.f_type == TMPFS_MAGIC &&
        total + memory_limit() > usable_memory())
      throw cannot_spill("that folder is itself in memory");
    if (const int error = posix_fallocate(file, static_cast<off_t>(had), static_cast<off_t>(bytes - had)))
      throw cannot_spill(error);
  }

  // Each page that has been touched counts as the process's own until it is unmapped. Mapping a file anew
  // does that at once for all of them.
  void trim_if_due() {
    if (Clock::now() < next_look_.load()) return;
    // Pages go on being touched until each thread next looks, and with too few the threads would do little
    // but fetch them again.
    const uint64_t most = memory_limit() - std::max(memory_limit() / 8 * 3, uint64_t{36} << 20);
    const uint64_t least_working_set = std::max(memory_limit() / 8, uint64_t{16} << 20);
    if (const ResidentBytes resident = resident_bytes();
        resident.all > most && resident.of_files > least_working_set) {
      for (const auto& [data, block] : blocks_) map(data, block.bytes, block.file);
    }
    next_look_ = Clock::now() + kInterval;
  }

  void watch() try {
    std::thread([this] {
      for (;; std::this_thread::sleep_for(kInterval)) {
        const std::scoped_lock lock(mutex_);
        if (blocks_.empty()) {
          is_spilling = false;
          return;
        }
        trim_if_due();
      }
    }).detach();
    is_spilling = true;
  } catch (const std::system_error&) {
    throw cannot_spill("no thread could be started");
  }

  std::mutex mutex_;
  std::map<char*, Block> blocks_;
  std::atomic<Clock::time_point> next_look_;
};

// It is never destroyed, since its thread may outlive main().
SpilledBlocks& spilled_blocks() {
  static auto* const blocks = new SpilledBlocks;
  return *blocks;
}

}  // namespace

std::span<char> grow_spilled(std::span<char> block, size_t bytes) {
  return spilled_blocks().grow(block, bytes);
}

void keep_within_memory() {
  if (is_spilling.load(std::memory_order_relaxed)) spilled_blocks().keep_within_limit();
}

void shrink_spilled(std::span<char> block, size_t bytes) { spilled_blocks().shrink(block, bytes); }

}  // namespace meshgauge
