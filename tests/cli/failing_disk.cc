// Preloaded into the tool, it stands in for a disk that reports a failure late. FAILING_CALL is fsync or
// close, which then fails for the regular files that are open for writing.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace {

int call(const char* name, long number, int descriptor) {
  const char* failing = std::getenv("FAILING_CALL");
  struct stat status{};
  const bool fails = failing != nullptr && std::strcmp(failing, name) == 0 &&
                     fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                     (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
  const auto result = static_cast<int>(syscall(number, descriptor));
  if (!fails) return result;
  errno = EDQUOT;
  return -1;
}

}  // namespace

extern "C" __attribute__((visibility("default"))) int fsync(int fd) { return call("fsync", SYS_fsync, fd); }
extern "C" __attribute__((visibility("default"))) int close(int fd) { return call("close", SYS_close, fd); }
