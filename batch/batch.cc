#include "batch/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <shared_mutex>

#include "batch/scheduler.h"
#include "core/machine.h"
#include "io/wording.h"
#include "report/corrections.h"

namespace meshgauge {
namespace {

// One core to a file wastes least. A file gets more when others would idle, or it would hold up the output.
Resources cpu_needs(uint64_t bytes, size_t jobs_left, Resources budget) {
  constexpr uint64_t kMemoryPerByte = 10;
  constexpr uint64_t kBytesPerCore = uint64_t{64} << 20;
  const uint64_t memory = std::min(kMemoryPerByte * bytes, budget.memory);
  const uint64_t cores = std::max({budget.cores / jobs_left, memory / divide_up(budget.memory, budget.cores),
                                   bytes / kBytesPerCore, uint64_t{1}});
  return {static_cast<unsigned>(std::min<uint64_t>(cores, budget.cores)), memory};
}

class BatchRun {
 public:
  BatchRun(const Batch& batch, std::span<const Job> jobs, BatchObserver& observer)
      : batch_(batch), jobs_(jobs), observer_(observer) {}

  Status run() {
    constexpr uint64_t kQuickBytes = uint64_t{8} << 20;
    if (jobs_.size() == 1 && (!observer_.wants_progress() || jobs_[0].bytes < kQuickBytes)) {
      const Outcome outcome = batch_.process(jobs_[0]);
      deliver({&outcome, 1});
    } else if (!jobs_.empty()) {
      run_side_by_side();
    }
    return worst_;
  }

 private:
  void run_side_by_side() {
    Engine& engine = batch_.engine;
    std::vector<Workload> workloads(jobs_.size());
    std::ranges::transform(jobs_, workloads.begin(), batch_.guess_workload);
    engine.expect(workloads);
    if (!observer_.wants_to_go_on()) return;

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
      if (!observer_.wants_to_go_on()) return;
      if (observer_.wants_progress()) tell_progress(scheduler);
    }
  }

  // The file that runs out of memory needn't be the one that took it, so it gets another try alone.
  Outcome process_beside_others(const Job& job, unsigned cores, std::atomic<uint64_t>& bytes_read) {
    const bool can_be_reread = job.bytes > 0;
    try {
      const std::shared_lock beside_others(memory_);
      Outcome outcome = batch_.process(job, {cores, &bytes_read});
      if (!outcome.lacked_memory || !can_be_reread) return outcome;
    } catch (const std::bad_alloc&) {
      if (!can_be_reread) throw;
    }
    const std::scoped_lock alone(memory_);
    return batch_.process(job, {cores});
  }

  void deliver(std::span<const Outcome> outcomes) {
    if (outcomes.empty()) return;
    observer_.take(jobs_.subspan(done_, outcomes.size()), outcomes);
    for (const Outcome& outcome : outcomes) {
      bytes_done_ += jobs_[done_++].bytes;
      worst_ = std::max(worst_, outcome.status);
    }
  }

  void tell_progress(Scheduler& scheduler) {
    uint64_t files = done_;
    uint64_t bytes = bytes_done_;
    // Reading is about half of a file's time.
    scheduler.for_each_pending([&](size_t job, uint64_t bytes_read, bool is_finished) {
      files += is_finished ? 1 : 0;
      bytes += is_finished ? jobs_[job].bytes : std::min(bytes_read, jobs_[job].bytes) / 2;
    });
    observer_.take_progress(files, bytes);
  }

  const Batch& batch_;
  std::span<const Job> jobs_;
  BatchObserver& observer_;
  std::shared_mutex memory_;
  size_t done_ = 0;
  uint64_t bytes_done_ = 0;
  Status worst_ = Status::kFine;
};

}  // namespace

Outcome Batch::process(const Job& job, const JobAllowance& allowance) const {
  try {
    if (job.passed_over != nullptr) throw job.passed_over->refusal();
    errno = job.folder_errno;
    if (errno != 0) throw errno_error(ErrorCode::kUnreadable, "cannot read the folder");
    return work(job, allowance);
  } catch (...) {
    const Error error = current_error();
    Outcome outcome = outcome_of_failure(job, error);
    if (outcome.status == Status::kTrouble) outcome.message = describe_error(job.path, error) + '\n';
    outcome.lacked_memory = error.code() == ErrorCode::kOutOfMemory;
    return outcome;
  }
}

Status Batch::run(std::span<const Job> jobs, BatchObserver& observer) const {
  return BatchRun(*this, jobs, observer).run();
}

Batch measuring_batch(Engine& engine, const LoadOptions& load, const Request& request,
                      const std::function<Outcome(Report)>& render) {
  const auto guess = [load, needs = request.sections.needs()](const Job& job) {
    return guess_workload(job.path, job.bytes, load, needs);
  };
  const auto measure = [&engine, load, request, render](const Job& job, const JobAllowance& allowance) {
    Report report = engine.measure(job.path, load, request, allowance.threads, allowance.bytes_read);
    const bool was_corrected = shows_a_correction(report);
    Outcome outcome = render(std::move(report));
    outcome.was_corrected = was_corrected;
    return outcome;
  };
  return {engine, guess, measure, [render](const Job& job, const Error& error) {
            return render(Report::of_failure(job.path, error));
          }};
}

}  // namespace meshgauge
