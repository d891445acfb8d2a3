#include "cli/batch_console.h"

#include <fmt/format.h>
#include <semaphore.h>

#include <csignal>
#include <numeric>
#include <thread>

#include "cli/console.h"
#include "cli/gpu_connections.h"
#include "io/bytes/output_file.h"
#include "io/wording.h"

namespace meshgauge::cli {
namespace {

std::atomic<int> caught_signal = 0;

sem_t signal_to_watcher;

extern "C" void remember_signal(int number) { caught_signal = number; }

extern "C" void wake_watcher(int number) {
  caught_signal = number;
  sem_post(&signal_to_watcher);
}

// The first signal lets the current write finish. A second one ends the process at once.
void catch_interruptions(void (*handler)(int)) {
  for (const int number : {SIGINT, SIGTERM}) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(number, &action, nullptr);
  }
}

// Dying of the signal, not exiting, lets a calling script stop too. It also waits for no job.
[[noreturn]] void die_of_signal() {
  abandon_outputs();
  std::raise(caught_signal);
  leave(Status::kTrouble);
}

class Console final : public BatchObserver {
 public:
  Console(std::span<const Job> jobs, ProgressMode mode,
          const std::function<void(std::span<const Outcome>)>& write, std::string_view advice)
      : progress_(mode, jobs.size(),
                  std::transform_reduce(jobs.begin(), jobs.end(), uint64_t{0}, std::plus(),
                                        std::mem_fn(&Job::bytes))),
        shows_summary_(progress_.is_shown() && (jobs.size() > 1 || mode == ProgressMode::kAlways)),
        write_(write),
        advice_(advice) {}

  void take(std::span<const Job> jobs, std::span<const Outcome> outcomes) override {
    if (output_is_terminal()) progress_.clear();
    write_(outcomes);
    files_done_ += jobs.size();
    for (const Job& job : jobs) bytes_done_ += job.bytes;
    for (const Outcome& outcome : outcomes) {
      ++by_status_[static_cast<size_t>(outcome.status)];
      if (outcome.message.empty()) continue;
      progress_.clear();
      print_message(outcome.message);
    }
  }

  bool wants_to_go_on() override {
    if (!std::exchange(catches_signals_, true)) catch_interruptions(remember_signal);
    if (caught_signal == 0) return true;
    progress_.clear();
    complain(fmt::format("stopped after {}{}", summary(), advice_));
    die_of_signal();
  }

  void expect_concurrent_kernels(unsigned count) override { ask_for_gpu_connections(count); }

  bool wants_progress() const override { return progress_.is_shown(); }
  void take_progress(uint64_t files, uint64_t bytes) override { progress_.update(files, bytes); }

  void finish() {
    progress_.clear();
    if (shows_summary_) complain(summary());
  }

 private:
  std::string summary() const {
    const auto count_of = [&](Status status) { return by_status_[static_cast<size_t>(status)]; };
    std::string text =
        fmt::format("{} {} ({}) in {}", with_thousands(files_done_), files_done_ == 1 ? "file" : "files",
                    bytes_text(static_cast<double>(bytes_done_)), duration_text(progress_.seconds()));
    if (count_of(Status::kDiffers) > 0)
      text += fmt::format(", {} failed the check", with_thousands(count_of(Status::kDiffers)));
    return fmt::format("{}, {} could not be measured", text, with_thousands(count_of(Status::kTrouble)));
  }

  Progress progress_;
  bool shows_summary_;
  const std::function<void(std::span<const Outcome>)>& write_;
  std::string_view advice_;
  bool catches_signals_ = false;
  uint64_t files_done_ = 0;
  uint64_t bytes_done_ = 0;
  std::array<uint64_t, 3> by_status_{};
};

void print_profile(const MultiMeshProfile& profile) {
  const Json figures{{"meshes", profile.meshes},
                     {"groups", profile.groups},
                     {"rounds", profile.rounds},
                     {"launches", profile.launches},
                     {"device_bytes", profile.device_bytes},
                     {"seconds", profile.seconds}};
  print_message(json_text(figures));
}

}  // namespace

void watch_for_interruptions() try {
  sem_init(&signal_to_watcher, 0, 0);
  std::thread([] {
    while (sem_wait(&signal_to_watcher) != 0) {
    }
    die_of_signal();
  }).detach();
  catch_interruptions(wake_watcher);
} catch (const std::system_error&) {
  return;  // Under a limit on processes, a signal ends the run as it would any program.
}

Status run_on_console(const Batch& batch, std::span<const Job> jobs, ProgressMode progress,
                      const std::function<void(std::span<const Outcome>)>& write, std::string_view advice) {
  Console console(jobs, progress, write, advice);
  const Status status = batch.run(jobs, console);
  console.finish();
  if (std::getenv("MESHGAUGE_PROFILE") != nullptr) print_profile(batch.engine.multi_mesh_profile());
  return status;
}

}  // namespace meshgauge::cli
