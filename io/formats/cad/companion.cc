#include "io/formats/cad/companion.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <mutex>

#include "core/error.h"
#include "core/interruption.h"
#include "core/limits.h"
#include "core/memory_budget.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge::cad {
namespace {

using Clock = std::chrono::steady_clock;

// That of the program or the shared library that this code is in.
std::filesystem::path own_folder() {
  Dl_info symbol{};
  link_map* module = nullptr;
  dladdr1(&kGreeting, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  const bool is_library = module != nullptr && *module->l_name != '\0';
  std::error_code ignored;
  return std::filesystem::canonical(is_library ? module->l_name : "/proc/self/exe", ignored).parent_path();
}

std::string find_companion() {
  if (const char* given = std::getenv("MESHGAUGE_CAD")) return given;  // NOLINT(concurrency-mt-unsafe)
  const std::filesystem::path folder = own_folder();
  // From the build's output, from bin or lib, and from a package in lib/python3.x/site-packages.
  for (const char* way : {"cad", "../libexec/meshgauge", "../../../../libexec/meshgauge"}) {
    const std::filesystem::path path = (folder / way / "meshgauge-cad").lexically_normal();
    if (!folder.empty() && access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

double seconds_allowed(uint64_t bytes) {
  const char* given = std::getenv("MESHGAUGE_CAD_SECONDS");  // NOLINT(concurrency-mt-unsafe)
  const double seconds = given == nullptr ? 0 : std::strtod(given, nullptr);
  return seconds > 0 ? seconds : limits::cad_seconds(bytes);
}

class Companion {
 public:
  Companion() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw errno_error(ErrorCode::kUnreadable, "cannot start meshgauge-cad");
    socket_ = Descriptor(ends[0]);
    spawn(Descriptor(ends[1]));
  }
  Companion(const Companion&) = delete;
  Companion& operator=(const Companion&) = delete;

  ~Companion() {
    if (!is_ours() || process_ == 0) return;
    kill(process_, SIGKILL);
    wait_for_end();
  }

  // A forked process inherits its parent's.
  bool is_ours() const { return parent_ == getpid(); }

  bool has_ended() const {
    pollfd idle{socket_.number(), POLLIN, 0};
    return poll(&idle, 1, 0) > 0;
  }

  // It has no deadline, since ./dev run builds the program meanwhile.
  void await_greeting() const {
    if (channel(kInfinity).receive(kGreeting.size()) == kGreeting) return;
    throw Error(ErrorCode::kUnsupported,
                quote(companion_path()) + " didn't start, or is not the meshgauge-cad of this release");
  }

  Reply ask(const Request& request, const Source& file) {
    const Channel line = channel(seconds_allowed(file.size()));
    const HostBuffer<char> bytes = file.read_all();
    if (line.send(encoded(request)) && line.send({bytes.data(), file.size()})) {
      if (const std::optional<std::string> reply = line.receive(request.memory))
        return decoded<Reply>(*reply);
    }
    shutdown(socket_.number(), SHUT_RDWR);
    const int status = wait_for_end();
    if (WIFEXITED(status) && WEXITSTATUS(status) == kOutOfMemoryStatus) {
      throw Error(ErrorCode::kOutOfMemory,
                  fmt::format("OpenCASCADE took more than {} for it; a larger --tessellation needs less",
                              bytes_text(static_cast<double>(request.memory))));
    }
    throw Error(ErrorCode::kCorrupt, "OpenCASCADE crashed or was killed on it; the file may be damaged");
  }

 private:
  void spawn(const Descriptor& their_end) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, their_end.number(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    std::string path = companion_path();
    const std::array<char*, 2> arguments{path.data(), nullptr};
    const int fault = posix_spawn(&process_, path.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = fault;
    if (fault != 0) throw errno_error(ErrorCode::kUnsupported, "cannot start " + quote(path));
  }

  Channel channel(double seconds) const {
    const auto await = [socket = socket_.number(), seconds, start = Clock::now()](short event) {
      constexpr int kMilliseconds = 100;
      for (pollfd awaited{socket, event, 0}; poll(&awaited, 1, kMilliseconds) <= 0;) {
        InterruptionScope::stop_if_asked();
        if (std::chrono::duration<double>(Clock::now() - start).count() < seconds) continue;
        throw Error(ErrorCode::kLimit,
                    fmt::format("OpenCASCADE was stopped after {:.3g} seconds on it; a larger --tessellation "
                                "is faster, and MESHGAUGE_CAD_SECONDS allows more",
                                seconds));
      }
    };
    return {socket_.number(), await, MSG_DONTWAIT};
  }

  int wait_for_end() {
    int status = 0;
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    process_ = 0;
    return status;
  }

  Descriptor socket_;
  pid_t parent_ = getpid();
  pid_t process_ = 0;
};

class IdleCompanions {
 public:
  std::unique_ptr<Companion> take() {
    const std::scoped_lock lock(mutex_);
    while (!idle_.empty()) {
      std::unique_ptr<Companion> companion = std::move(idle_.back());
      idle_.pop_back();
      if (companion->is_ours() && !companion->has_ended()) return companion;
    }
    return nullptr;
  }

  void put_back(std::unique_ptr<Companion> companion) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(companion));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Companion>> idle_;
};

}  // namespace

const std::string& companion_path() {
  static const std::string path = find_companion();
  return path;
}

Reply ask_companion(Request request, const Source& file) {
  static IdleCompanions idle;
  std::unique_ptr<Companion> companion = idle.take();
  if (!companion) {
    companion = std::make_unique<Companion>();
    companion->await_greeting();
  }
  request.memory = std::min(limits::cad_memory(file.size()), memory_limit() / 4 * 3);
  Reply reply = companion->ask(request, file);
  idle.put_back(std::move(companion));
  return reply;
}

}  // namespace meshgauge::cad
