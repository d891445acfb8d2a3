#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/error.h"
#include "core/host_buffer.h"
#include "io/bytes/descriptor.h"

namespace meshgauge {

// Bytes that any thread can read at any offset. A regular file is read where it lies, and never mapped, so
// one that changes gives an error and no signal. Copies share the bytes.
class Source {
 public:
  struct Version {
    std::uint64_t bytes;
    std::int64_t modified_second;
    std::int64_t modified_nanosecond;

    bool operator==(const Version&) const = default;
  };

  explicit Source(HostBuffer<char> bytes);

  // "-" is standard input. A pipe is first copied into memory.
  static Source open(const std::string& path);

  // Leaves `file` as it is if that can only be read in order. `file` may have failed to open.
  static std::optional<Source> take_if_regular(Descriptor& file, const std::string& path);

  // For files that a mesh names: refuses pipes and devices, and never blocks on one.
  static Source open_regular(const std::string& path);

  std::uint64_t size() const { return size_; }

  // Of the file when it was opened. Nothing for bytes in memory.
  const std::optional<Version>& version() const { return version_; }

  // Fills all of `into`.
  void read(std::uint64_t offset, std::span<char> into) const;

  // Up to `count` bytes.
  std::string peek(std::uint64_t offset, std::size_t count) const;

  // Everything, followed by enough line ends for the text scanners. They don't count towards its size.
  HostBuffer<char> read_all() const;

  // Asks the kernel to bring the file's first gigabyte from the disk, until `stop` is requested.
  void read_ahead(const std::stop_token& stop) const;

  // Gives back the descriptor. Each later read opens the file again. No copy may be reading meanwhile.
  void close_between_reads() const;

  // For a progress bar. `counter` may be null.
  void count_reads_into(std::atomic<std::uint64_t>* counter) { bytes_read_ = counter; }

  // For a file that a writer only appends to. What it held when it was opened is read.
  void allow_growth() { version_.reset(); }

  Source part(std::uint64_t offset, std::uint64_t bytes) const {
    Source part = *this;
    part.narrow(offset, offset + bytes);
    return part;
  }

  // Hides all but [begin, end).
  void narrow(std::uint64_t begin, std::uint64_t end) {
    MG_ASSERT(begin <= end && end <= size_);
    start_ += begin;
    size_ = end - begin;
  }

 private:
  struct Storage {
    Descriptor file;
    HostBuffer<char> memory;
    std::string path;  // Empty unless the file can be opened by it.
  };

  Source(Descriptor file, std::string path, std::uint64_t start, const Version& version);

  std::shared_ptr<Storage> storage_;
  std::uint64_t start_ = 0;
  std::uint64_t size_;
  std::optional<Version> version_;
  std::atomic<std::uint64_t>* bytes_read_ = nullptr;
};

Error changed_while_read();

// Throws if a stream or its decompressed content has grown past the limit.
void check_stream_size(std::uint64_t bytes);

}  // namespace meshgauge
