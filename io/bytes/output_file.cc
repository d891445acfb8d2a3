#include "io/bytes/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <random>
#include <set>
#include <shared_mutex>
#include <utility>

#include "core/error.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

Error unwritable(std::string_view name) {
  return errno_error(ErrorCode::kUnwritable, "cannot write " + printable(name));
}

std::string path_of(const Descriptor& file) { return fmt::format("/proc/self/fd/{}", file.number()); }

void sync(const Descriptor& file, std::string_view name) {
  // EINVAL and EROFS mean that it is something that can't be synced, such as a pipe.
  if (fsync(file.number()) != 0 && errno != EINVAL && errno != EROFS) throw unwritable(name);
}

// What a process that is told to stop must see to.
class PendingOutputs {
 public:
  // It is never destroyed, since threads may be at work when the process ends.
  static PendingOutputs& instance() {
    static auto* const only = new PendingOutputs;
    return *only;
  }

  // `create` makes the file.
  template <class Create>
  void add_temporary(const std::string& path, const Create& create) {
    const std::shared_lock creating(files_gate_);
    create();
    const std::scoped_lock lock(mutex_);
    temporaries_.insert(path);
  }

  void forget_temporary(const std::string& path) {
    const std::scoped_lock lock(mutex_);
    temporaries_.erase(path);
  }

  std::shared_lock<std::shared_mutex> begin_set() {
    const std::scoped_lock in_turn(turnstile_);
    return std::shared_lock(sets_gate_);
  }

  // The locks are kept, so that nothing more is begun.
  void abandon() {
    turnstile_.lock();
    sets_gate_.lock();
    files_gate_.lock();
    mutex_.lock();
    for (const std::string& path : temporaries_) unlink(path.c_str());
  }

 private:
  std::mutex turnstile_;  // Keeps a stream of new sets from holding abandon() off.
  std::shared_mutex sets_gate_;
  std::shared_mutex files_gate_;
  std::mutex mutex_;
  std::set<std::string> temporaries_;
};

}  // namespace

void abandon_outputs() { PendingOutputs::instance().abandon(); }

void OutputSet::commit() {
  const auto uninterrupted = PendingOutputs::instance().begin_set();
  for (; !files_.empty(); files_.pop_front()) files_.front().commit();
}

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && !await_retry(descriptor, POLLOUT)) throw unwritable(name);
    if (count > 0) bytes.remove_prefix(count);
  }
}

void close_durably(Descriptor file, std::string_view name) {
  sync(file, name);
  if (!file.close()) throw unwritable(name);
}

OutputFile::OutputFile(const std::string& path) : name_(path) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (path == "-" || (exists && !S_ISREG(status.st_mode))) {
    file_ = Descriptor(path == "-" ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_.is_open()) throw unwritable(path);
    return;
  }
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT || path.empty() || path.ends_with('/')) {
    throw unwritable(path);
  }
  // A link keeps pointing at the file.
  const std::filesystem::path target =
      exists ? std::filesystem::canonical(path) : std::filesystem::absolute(path);
  target_ = target;
  temporary_ = target.parent_path() / (fmt::format(".meshgauge-{}", std::random_device()()));
  if (access("/proc/self/fd", X_OK) == 0) {
    file_ = Descriptor(open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  }
  if (!file_.is_open()) {
    PendingOutputs::instance().add_temporary(temporary_, [&] {
      file_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
      if (!file_.is_open()) throw unwritable(path);
    });
    has_name_ = true;
  }
  if (exists) fchmod(file_.number(), status.st_mode & 0777);
}

OutputFile::OutputFile(OutputFile&& other) noexcept
    : name_(std::move(other.name_)),
      target_(std::move(other.target_)),
      temporary_(std::move(other.temporary_)),
      has_name_(std::exchange(other.has_name_, false)),
      position_(other.position_),
      is_written_(other.is_written_),
      is_synced_(other.is_synced_),
      file_(std::move(other.file_)) {}

OutputFile::~OutputFile() {
  if (!has_name_) return;
  unlink(temporary_.c_str());
  PendingOutputs::instance().forget_temporary(temporary_);
}

void OutputFile::write(std::string_view bytes) {
  constexpr uint64_t kStep = uint64_t{4} << 20;
  write_all(file_.number(), bytes, name_);
  is_written_ = is_written_ || !bytes.empty();
  const uint64_t started = position_ / kStep * kStep;
  position_ += bytes.size();
  // The disk then works while the rest is formatted. It is only a hint, and commit() will meet any failure.
  if (const uint64_t whole = position_ / kStep * kStep; whole > started) {
    sync_file_range(file_.number(), started, whole - started, SYNC_FILE_RANGE_WRITE);
  }
}

void OutputFile::write_at(uint64_t offset, std::string_view bytes) {
  if (offset != position_ && lseek(file_.number(), static_cast<off_t>(offset), SEEK_SET) < 0)
    throw unwritable(name_);
  position_ = offset;
  write(bytes);
}

Source OutputFile::read_back() const { return Source::open_regular(has_name_ ? temporary_ : path_of(file_)); }

void OutputFile::restart() {
  if (!std::exchange(is_written_, false)) return;
  if (ftruncate(file_.number(), 0) != 0) throw unwritable(name_);
  write_at(0, {});
}

void OutputFile::require_room(uint64_t bytes) const {
  struct statvfs disk{};
  // Some file systems don't know their size.
  if (target_.empty() || fstatvfs(file_.number(), &disk) != 0 || disk.f_blocks == 0) return;
  const uint64_t free = uint64_t{geteuid() == 0 ? disk.f_bfree : disk.f_bavail} * disk.f_frsize;
  if (bytes <= free) return;
  throw Error(ErrorCode::kUnwritable, "cannot write " + printable(name_) + ": it needs at least " +
                                          bytes_text(static_cast<double>(bytes)) +
                                          ", over the limit of the disk's free space, " +
                                          bytes_text(static_cast<double>(free)));
}

void OutputFile::name_and_close() {
  if (!has_name_) {
    PendingOutputs::instance().add_temporary(temporary_, [&] {
      if (linkat(AT_FDCWD, path_of(file_).c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
        throw unwritable(name_);
    });
    has_name_ = true;
  }
  if (!file_.close()) throw unwritable(name_);
}

void OutputFile::stage() {
  if (target_.empty() || std::exchange(is_synced_, true)) return;
  // Otherwise a crash could leave the new name on a file that has no data yet. It is slow, so it comes before
  // the temporary name, which a kill would leave behind.
  sync(file_, name_);
  // Thousands of files can't all stay open.
  if (file_.number() > sysconf(_SC_OPEN_MAX) / 2) name_and_close();
}

void OutputFile::commit() {
  if (target_.empty()) return close_durably(std::move(file_), name_);
  stage();
  if (file_.is_open()) name_and_close();
  if (rename(temporary_.c_str(), target_.c_str()) != 0) throw unwritable(name_);
  has_name_ = false;
  PendingOutputs::instance().forget_temporary(temporary_);
  // A folder that can be written but not opened has the rename made lasting a little later.
  Descriptor folder(
      open(std::filesystem::path(target_).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder.is_open()) close_durably(std::move(folder), name_);
}

Descriptor lock_for_replacing(const std::string& path) {
  while (true) {
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file.is_open()) throw unwritable(path);
    if (flock(file.number(), LOCK_EX) != 0) {
      if (errno == EINTR) continue;
      if (errno != ENOSYS && errno != EOPNOTSUPP) throw unwritable(path);
    }
    // The last holder may have put another file in its place.
    struct stat held{};
    struct stat named{};
    if (fstat(file.number(), &held) != 0) throw unwritable(path);
    if (stat(path.c_str(), &named) == 0 && named.st_dev == held.st_dev && named.st_ino == held.st_ino) {
      return file;
    }
  }
}

}  // namespace meshgauge
