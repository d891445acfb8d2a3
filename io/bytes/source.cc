#include "io/bytes/source.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "core/error.h"
#include "core/limits.h"
#include "core/memory_budget.h"
#include "io/bytes/stream.h"
#include "io/scan.h"

namespace meshgauge {
namespace {

struct stat status_of(const Descriptor& file) {
  struct stat status{};
  if (!file.is_open() || fstat(file.number(), &status) != 0) {
    throw errno_error(ErrorCode::kUnreadable, "cannot open the file");
  }
  return status;
}

// Not the time of the last change of status, which a rename or a new link moves too.
Source::Version version_of(const struct stat& status) {
  return {static_cast<uint64_t>(status.st_size), status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

Error shrank_while_read() { return {ErrorCode::kTruncated, "the file shrank while it was being read"}; }

}  // namespace

Error changed_while_read() { return {ErrorCode::kUnreadable, "the file changed while it was being read"}; }

void check_stream_size(uint64_t bytes) {
  if (bytes > limits::kStreamBytes) {
    throw Error(ErrorCode::kLimit,
                "piped or decompressed input is over the limit of 16 GiB; measure it as a plain file");
  }
  // Running on would end in the kernel's killing the process.
  static const uint64_t affordable = memory_limit() / 4 * 3;
  if (bytes > affordable && !may_spill()) {
    throw Error(ErrorCode::kOutOfMemory,
                "piped or decompressed input doesn't fit in memory; measure it as a plain file");
  }
}

Source::Source(HostBuffer<char> bytes)
    : storage_(std::make_shared<Storage>(Storage{Descriptor(), std::move(bytes)})),
      size_(storage_->memory.size()) {}

Source::Source(Descriptor file, std::string path, uint64_t start, const Version& version)
    : storage_(std::make_shared<Storage>(Storage{std::move(file), {}, std::move(path)})),
      start_(start),
      size_(version.bytes - start),
      version_(version) {}

Source Source::open(const std::string& path) { return OpenedFile::at(path).whole(); }

std::optional<Source> Source::take_if_regular(Descriptor& file, const std::string& path) {
  const struct stat status = status_of(file);
  // Files in /proc say that they are empty.
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return std::nullopt;
  if (path != "-") return Source(std::move(file), path, 0, version_of(status));
  const off_t start = std::clamp<off_t>(lseek(file.number(), 0, SEEK_CUR), 0, status.st_size);
  return Source(std::move(file), "", static_cast<uint64_t>(start), version_of(status));
}

Source Source::open_regular(const std::string& path) {
  // Merely opening a device can act on it, so look first. The second look catches a swap in between.
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw errno_error(ErrorCode::kUnreadable, "cannot open the file");
  if (S_ISREG(status.st_mode)) {
    Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    status = status_of(file);
    if (S_ISREG(status.st_mode)) return {std::move(file), path, 0, version_of(status)};
  }
  throw Error(ErrorCode::kUnreadable, "it is not a regular file");
}

void Source::close_between_reads() const {
  if (!storage_->path.empty()) storage_->file = Descriptor();
}

void Source::read(uint64_t offset, std::span<char> into) const {
  const bool was_closed = !storage_->file.is_open() && !storage_->path.empty();
  const std::shared_ptr<Storage> reopened = was_closed ? open_regular(storage_->path).storage_ : nullptr;
  const Descriptor& file = (was_closed ? reopened : storage_)->file;
  offset += start_;
  if (bytes_read_ != nullptr) *bytes_read_ += into.size();
  if (!file.is_open()) {
    std::copy_n(storage_->memory.data() + offset, into.size(), into.data());
    return;
  }
  while (!into.empty()) {
    const ssize_t count = pread(file.number(), into.data(), into.size(), static_cast<off_t>(offset));
    if (count == 0) throw shrank_while_read();
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw errno_error(ErrorCode::kUnreadable, "cannot read the file");
    into = into.subspan(count);
    offset += count;
  }
  if (!version_) return;
  const Version now = version_of(status_of(file));
  if (now != *version_) throw now.bytes < version_->bytes ? shrank_while_read() : changed_while_read();
}

void Source::read_ahead(const std::stop_token& stop) const {
  const Descriptor& file = storage_->file;
  // The kernel cuts a longer request short.
  constexpr off_t kStep = off_t{128} << 10;
  const auto end = static_cast<off_t>(start_ + std::min(size_, uint64_t{1} << 30));
  for (auto offset = static_cast<off_t>(start_); file.is_open() && offset < end && !stop.stop_requested();
       offset += kStep) {
    posix_fadvise(file.number(), offset, kStep, POSIX_FADV_WILLNEED);
  }
}

std::string Source::peek(uint64_t offset, size_t count) const {
  offset = std::min(offset, size_);
  std::string bytes(std::min<uint64_t>(count, size_ - offset), '\0');
  read(offset, bytes);
  return bytes;
}

HostBuffer<char> Source::read_all() const {
  HostBuffer<char> bytes(size_ + kTextPadding);
  std::fill(bytes.begin() + size_, bytes.end(), '\n');
  bytes.resize(size_);
  read(0, bytes);
  return bytes;
}

}  // namespace meshgauge
