#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "cli/command.h"
#include "cli/gpu_connections.h"

int main(int argc, char** argv) {
  meshgauge::cli::ask_for_gpu_connections(1);  // One mesh gains nothing from more.
  // Keep freed memory for the next file, instead of faulting it in again.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // While one thread's heap grows, the others can't start or grow theirs.
  mallopt(M_TOP_PAD, 4 << 20);
  // Outputs that belong together stay open and nameless until all are written, so that a kill leaves none.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 65536));
    setrlimit(RLIMIT_NOFILE, &files);
  }
  // `| head` ends the process quietly, whatever the parent chose. A file size limit gives an error.
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  return static_cast<int>(meshgauge::cli::run_command_line(argc, argv));
}
