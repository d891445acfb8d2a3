#include "io/write/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <filesystem>
#include <random>

#include "core/error.h"
#include "io/text.h"

namespace meshgauge {
namespace {

Error unwritable(std::string_view name) {
  return errno_error(ErrorCode::kUnwritable, "cannot write " + printable(name));
}

}  // namespace

void write_all(int descriptor, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw unwritable(name);
    if (count > 0) bytes.remove_prefix(count);
  }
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
  temporary_ = target.parent_path() / (".meshgauge-" + std::to_string(std::random_device()()));
  if (access("/proc/self/fd", X_OK) == 0) {
    file_ = Descriptor(open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  }
  if (!file_.is_open()) {
    file_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
    if (!file_.is_open()) throw unwritable(path);
    has_name_ = true;
  }
  if (exists) fchmod(file_.number(), status.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (has_name_) unlink(temporary_.c_str());
}

void OutputFile::restart() {
  if (!is_blank_ && (ftruncate(file_.number(), 0) != 0 || lseek(file_.number(), 0, SEEK_SET) != 0)) {
    throw unwritable(name_);
  }
}

void OutputFile::commit() {
  if (target_.empty()) return;
  if (!has_name_) {
    const std::string handle = "/proc/self/fd/" + std::to_string(file_.number());
    if (linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      throw unwritable(name_);
    }
    has_name_ = true;
  }
  // Closing a duplicate makes a network file system report what it couldn't store.
  if (close(dup(file_.number())) != 0 || rename(temporary_.c_str(), target_.c_str()) != 0) {
    throw unwritable(name_);
  }
  has_name_ = false;
}

}  // namespace meshgauge
