// meshgauge-cad: reads STEP and IGES for meshgauge, which starts it. io/formats/cad/protocol.h has the
// messages.
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iostream>
#include <thread>

#include "cli/cad/assembly.h"
#include "cli/cad/document.h"

namespace meshgauge::cad {
namespace {

constexpr int kSocket = STDIN_FILENO;

// Under a limit on its address space OpenCASCADE would skip what it finds no room for, and go on.
[[noreturn]] void watch(std::uint64_t memory) {
  constexpr int kMilliseconds = 50;
  for (pollfd client{kSocket, POLLRDHUP, 0}; poll(&client, 1, kMilliseconds) <= 0;) {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    if (static_cast<std::uint64_t>(usage.ru_maxrss) * 1024 > memory) _exit(kOutOfMemoryStatus);
  }
  _exit(1);
}

Reply reply_to(const Request& request, const std::string& bytes) {
  try {
    return tessellate(request.is_iges ? read_iges(bytes) : read_step(bytes), request);
  } catch (const Refusal& refusal) {
    return {refusal.code, refusal.what()};
  } catch (const std::bad_alloc&) {
    _exit(kOutOfMemoryStatus);
  } catch (const std::exception& failure) {
    return {"corrupt", std::string("OpenCASCADE failed on it: ") + failure.what()};
  }
}

[[noreturn]] void serve_one_file() {
  // If the machine runs out of memory, the kernel should take this process and not the batch.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  const Channel channel{kSocket};
  const std::optional<std::string> header = channel.receive(UINT64_MAX);
  const std::optional<std::string> bytes = channel.receive(UINT64_MAX);
  if (!header || !bytes) _exit(1);
  const auto request = decoded<Request>(*header);
  std::thread(watch, request.memory).detach();
  _exit(channel.send(encoded(reply_to(request, *bytes))) ? 0 : 1);
}

// Each file gets a fork, so that it starts from the same state and leaves none behind.
int serve() {
  // The client decides what Ctrl-C means, and this ends when that hangs up.
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, SIG_IGN));
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  const rlimit none{0, 0};
  setrlimit(RLIMIT_CORE, &none);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  prepare_readers();
  if (!Channel{kSocket}.send(kGreeting)) return 1;
  for (char next = 0; recv(kSocket, &next, 1, MSG_PEEK) == 1;) {
    const pid_t child = fork();
    if (child == 0) serve_one_file();
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) return kOutOfMemoryStatus;
    if (status != 0) return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  }
  return 0;
}

}  // namespace
}  // namespace meshgauge::cad

int main() try {
  struct stat input{};
  if (fstat(STDIN_FILENO, &input) == 0 && S_ISSOCK(input.st_mode)) _exit(meshgauge::cad::serve());
  std::cerr << "meshgauge starts this program by itself, to read STEP and IGES files.\n";
  return 2;
} catch (const std::exception&) {
  _exit(1);
}
