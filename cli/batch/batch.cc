#include "cli/batch/batch.h"

#include <algorithm>
#include <csignal>
#include <format>
#include <numeric>
#include <shared_mutex>

#include "api/cost.h"
#include "cli/corrections.h"
#include "core/machine.h"
#include "io/write/table.h"

namespace meshgauge::cli {
namespace {

std::atomic<int> caught_signal = 0;

extern "C" void remember_signal(int number) { caught_signal = number; }

// The first signal lets the current write finish. A second one ends the process at once.
void catch_interruptions() {
  for (const int number : {SIGINT, SIGTERM}) {
    struct sigaction action{};
    if (sigaction(number, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = remember_signal;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigaction(number, &action, nullptr);
  }
}

// One core to a file wastes least. A file gets more when others would idle, or it would hold up the output.
Resources cpu_needs(uint64_t bytes, size_t jobs_left, Resources budget) {
  constexpr uint64_t kMemoryPerByte = 10;
  constexpr uint64_t kBytesPerCore = uint64_t{64} << 20;
  const uint64_t memory = std::min(kMemoryPerByte * bytes, budget.memory);
  const uint64_t cores = std::max({budget.cores / jobs_left, memory / divide_up(budget.memory, budget.cores),
                                   bytes / kBytesPerCore, uint64_t{1}});
  return {static_cast<unsigned>(std::min<uint64_t>(cores, budget.cores)), memory};
}

class Run {
 public:
  Run(const Batch& batch, std::span<const Job> jobs)
      : batch_(batch),
        jobs_(jobs),
        progress_(batch.progress, jobs.size(),
                  std::transform_reduce(jobs.begin(), jobs.end(), uint64_t{0}, std::plus(),
                                        std::mem_fn(&Job::bytes))) {}

  Status run() {
    constexpr uint64_t kQuickBytes = uint64_t{8} << 20;
    if (jobs_.size() == 1 && (!progress_.is_shown() || jobs_[0].bytes < kQuickBytes)) {
      deliver({batch_.process(jobs_[0])});
    } else if (!jobs_.empty()) {
      run_side_by_side();
    }
    if (progress_.is_shown() && (jobs_.size() > 1 || batch_.progress == ProgressMode::kAlways)) {
      complain(summary());
    }
    return worst_;
  }

 private:
  void run_side_by_side() {
    Engine& engine = batch_.engine;
    std::vector<Workload> workloads;
    workloads.reserve(jobs_.size());
    for (const Job& job : jobs_) {
      workloads.push_back(guess_workload(job.path, job.bytes, batch_.load, batch_.request.sections));
    }
    engine.expect(workloads);
    catch_interruptions();

    const Resources budget{engine.threads(), usable_memory() / 2};
    const auto on_cpu = [&](size_t job) {
      return cpu_needs(workloads[job].bytes, jobs_.size() - job, budget);
    };
    Scheduler scheduler(
        jobs_.size(), budget,
        [&](size_t job) {
          return engine.prefers_gpu(workloads[job]) ? Resources{1, on_cpu(job).memory} : on_cpu(job);
        },
        [&](size_t job, std::atomic<uint64_t>& bytes_read) {
          return process_beside_others(jobs_[job], on_cpu(job).cores, bytes_read);
        });
    while (done_ < jobs_.size()) {
      deliver(scheduler.take(std::chrono::milliseconds(50)));
      if (caught_signal != 0) stop();
      if (progress_.is_shown()) show_progress(scheduler);
    }
    progress_.clear();
  }

  // The file that runs out of memory needn't be the one that took it, so it gets another try alone.
  Outcome process_beside_others(const Job& job, unsigned cores, std::atomic<uint64_t>& bytes_read) {
    const bool can_be_reread = job.bytes > 0;
    try {
      const std::shared_lock beside_others(memory_);
      Outcome outcome = batch_.process(job, cores, &bytes_read);
      if (!outcome.lacked_memory || !can_be_reread) return outcome;
    } catch (const std::bad_alloc&) {
      if (!can_be_reread) throw;
    }
    const std::scoped_lock alone(memory_);
    return batch_.process(job, cores);
  }

  void deliver(const std::vector<Outcome>& outcomes) {
    if (outcomes.empty()) return;
    if (output_is_terminal()) progress_.clear();
    batch_.write(outcomes);
    for (const Outcome& outcome : outcomes) {
      bytes_done_ += jobs_[done_++].bytes;
      ++by_status_[static_cast<size_t>(outcome.status)];
      worst_ = std::max(worst_, outcome.status);
      if (outcome.message.empty()) continue;
      progress_.clear();
      print_message(outcome.message);
    }
  }

  void show_progress(Scheduler& scheduler) {
    uint64_t files = done_;
    uint64_t bytes = bytes_done_;
    // Reading is about half of a file's time.
    scheduler.for_each_pending([&](size_t job, uint64_t bytes_read, bool is_finished) {
      files += is_finished ? 1 : 0;
      bytes += is_finished ? jobs_[job].bytes : std::min(bytes_read, jobs_[job].bytes) / 2;
    });
    progress_.update(files, bytes);
  }

  std::string summary() const {
    std::string text =
        std::format("{} {} ({}) in {}", with_thousands(done_), done_ == 1 ? "file" : "files",
                    bytes_text(static_cast<double>(bytes_done_)), duration_text(progress_.seconds()));
    if (by_status_[1] > 0) text += ", " + with_thousands(by_status_[1]) + " failed the check";
    return text + ", " + with_thousands(by_status_[2]) + " could not be measured";
  }

  // Dying of the signal, not exiting, lets a calling script stop too.
  [[noreturn]] void stop() {
    progress_.clear();
    complain("stopped after " + summary() + batch_.advice);
    std::raise(caught_signal);
    leave(Status::kTrouble);
  }

  const Batch& batch_;
  std::span<const Job> jobs_;
  Progress progress_;
  std::shared_mutex memory_;
  size_t done_ = 0;
  uint64_t bytes_done_ = 0;
  std::array<uint64_t, 3> by_status_{};
  Status worst_ = Status::kFine;
};

}  // namespace

Outcome Batch::process(const Job& job, unsigned threads, std::atomic<uint64_t>* bytes_read) const {
  try {
    if (job.passed_over != nullptr) throw job.passed_over->refusal();
    errno = job.folder_errno;
    if (errno != 0) throw errno_error(ErrorCode::kUnreadable, "cannot read the folder");
    const Report report = engine.measure(job.path, load, request, threads, bytes_read);
    Outcome outcome = render(job, report_json(report));
    outcome.was_corrected = shows_a_correction(report);
    return outcome;
  } catch (...) {
    const Error error = current_error();
    Outcome outcome = render(job, error_json(job.path, error));
    if (outcome.status == Status::kTrouble) outcome.message = describe_error(job.path, error);
    outcome.lacked_memory = error.code() == ErrorCode::kOutOfMemory;
    return outcome;
  }
}

Status Batch::run(std::span<const Job> jobs) const { return Run(*this, jobs).run(); }

}  // namespace meshgauge::cli
