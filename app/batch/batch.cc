#include "app/batch/batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <shared_mutex>

#include "app/batch/group_runner.h"
#include "app/batch/piped_tar.h"
#include "app/batch/resume.h"
#include "app/batch/scheduler.h"
#include "core/memory_budget.h"
#include "io/text.h"
#include "io/wording.h"

namespace meshgauge {
namespace {

constexpr std::chrono::milliseconds kPatience(50);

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
  BatchRun(const Batch& batch, BatchObserver& observer) : batch_(batch), observer_(observer) {}

  Status run(std::span<const Job> jobs) {
    constexpr uint64_t kQuickBytes = uint64_t{8} << 20;
    if (jobs.size() == 1 && !jobs[0].piped_tar &&
        (!observer_.wants_progress() || jobs[0].bytes < kQuickBytes)) {
      jobs_ = jobs;
      const Outcome outcome = batch_.process(jobs[0]);
      deliver({&outcome, 1});
      return worst_;
    }
    while (!jobs.empty() && goes_on()) {
      const size_t known =
          std::ranges::find_if(jobs, [](const Job& job) { return job.piped_tar != nullptr; }) - jobs.begin();
      if (known > 0) {
        run_side_by_side(jobs.first(known));
      } else {
        run_piped(*jobs[0].piped_tar);
      }
      jobs = jobs.subspan(std::max<size_t>(known, 1));
    }
    return worst_;
  }

 private:
  bool goes_on() { return goes_on_ = goes_on_ && observer_.wants_to_go_on(); }

  // The next jobs are read while these run.
  void run_piped(PipedTar& tar) {
    for (std::vector<Job> jobs; goes_on_;) {
      std::future<std::vector<Job>> next = std::async([&tar] { return tar.next_jobs(); });
      if (!jobs.empty()) run_side_by_side(jobs);
      while (goes_on() && next.wait_for(kPatience) == std::future_status::timeout) {
      }
      jobs = next.get();
      if (jobs.empty()) return;
    }
  }

  void run_side_by_side(std::span<const Job> jobs) {
    jobs_ = jobs;
    done_ = 0;
    std::ranges::for_each(jobs_, &Job::expect);
    Engine& engine = batch_.engine;
    std::vector<Workload> workloads(jobs_.size());
    std::ranges::transform(jobs_, workloads.begin(), [this](const Job& job) {
      // What is done already must not start a GPU.
      const bool is_done = batch_.resumption != nullptr && batch_.resumption->can_recall(job);
      Workload workload = batch_.guess_workload(job);
      return is_done ? Workload{.format = workload.format, .needs = workload.needs} : workload;
    });
    const Resources budget{engine.threads(), memory_limit() / 2};
    const Groups groups = groups_for(workloads, budget);
    // The searches of the optional sections are long kernels with few threads.
    if (groups.threads > 1)
      observer_.expect_concurrent_kernels((workloads[0].needs & needs::kShape) != 0 ? 8 : 2);
    engine.expect(workloads);
    if (!goes_on()) return;

    const auto on_cpu = [&](size_t job) {
      return cpu_needs(workloads[job].bytes, jobs_.size() - job, budget);
    };
    Scheduler scheduler(
        jobs_.size(), budget,
        [&](size_t job) {
          return engine.prefers_gpu(workloads[job]) ? Resources{1, on_cpu(job).memory} : on_cpu(job);
        },
        [&](size_t job, std::atomic<uint64_t>& bytes_read) {
          Outcome outcome = process_beside_others(jobs_[job], on_cpu(job).cores, bytes_read);
          jobs_[job].release();
          return outcome;
        },
        groups);
    while (done_ < jobs_.size()) {
      deliver(scheduler.take(kPatience));
      if (!goes_on()) return;
      if (observer_.wants_progress()) tell_progress(scheduler);
    }
  }

  Groups groups_for(std::span<const Workload> workloads, Resources budget) {
    const unsigned threads = batch_.allows_multi_mesh ? batch_.engine.multi_mesh_threads(workloads) : 0;
    return {threads, !batch_.engine.may_use_cpu(),
            [workloads](size_t job) { return multi_mesh_memory(workloads[job]); },
            [=, this](unsigned number, Scheduler& scheduler) {
              GroupRunner({batch_, jobs_, workloads, memory_, budget.memory / threads, threads}, number,
                          scheduler)
                  .serve();
            }};
  }

  // The file that runs out of memory needn't be the one that took it, so it gets another try alone.
  Outcome process_beside_others(const Job& job, unsigned cores, std::atomic<uint64_t>& bytes_read) {
    const bool can_be_reread = job.bytes > 0;
    try {
      const std::shared_lock beside_others(memory_);
      Outcome outcome = batch_.process(job, {cores, &bytes_read});
      if (!outcome.lacked_memory() || !can_be_reread) return outcome;
    } catch (const std::bad_alloc&) {
      if (!can_be_reread) throw;
    }
    const std::scoped_lock alone(memory_);
    return batch_.process(job, {cores});
  }

  void deliver(std::span<const Outcome> outcomes) {
    if (outcomes.empty()) return;
    observer_.take(jobs_.subspan(done_, outcomes.size()), outcomes);
    if (batch_.resumption != nullptr)
      batch_.resumption->note_written(jobs_.subspan(done_, outcomes.size()), outcomes);
    for (const Outcome& outcome : outcomes) {
      ++files_done_;
      bytes_done_ += jobs_[done_++].bytes;
      worst_ = std::max(worst_, outcome.status);
    }
  }

  void tell_progress(Scheduler& scheduler) {
    uint64_t files = files_done_;
    uint64_t bytes = bytes_done_;
    // Reading is about half of a file's time.
    scheduler.for_each_pending([&](size_t job, uint64_t bytes_read, bool is_finished) {
      files += is_finished ? 1 : 0;
      bytes += is_finished ? jobs_[job].bytes : std::min(bytes_read, jobs_[job].bytes) / 2;
    });
    observer_.take_progress(files, bytes);
  }

  const Batch& batch_;
  BatchObserver& observer_;
  std::shared_mutex memory_;
  bool goes_on_ = true;
  std::span<const Job> jobs_;  // Those that are now run side by side.
  size_t done_ = 0;            // Of those.
  uint64_t files_done_ = 0;
  uint64_t bytes_done_ = 0;
  Status worst_ = Status::kFine;
};

Outcome work_or_fail(const Batch& batch, const Job& job, const JobResources& resources) {
  try {
    if (job.fault) throw Error(*job.fault);
    return batch.work(job, resources);
  } catch (...) {
    const Error error = current_error();
    Outcome outcome = batch.outcome_of_failure(job, error);
    if (outcome.status == Status::kTrouble) outcome.message = describe_error(job.path, error) + '\n';
    outcome.error = error;
    return outcome;
  }
}

}  // namespace

Outcome Batch::process(const Job& job, JobResources resources) const {
  if (resumption == nullptr) return work_or_fail(*this, job, resources);
  if (std::optional<Outcome> earlier = resumption->recall(job)) return std::move(*earlier);
  Dependencies dependencies{.needs_exact_stamps = true};
  resources.dependencies = &dependencies;
  Outcome outcome = work_or_fail(*this, job, resources);
  resumption->remember(job, dependencies, outcome);
  return outcome;
}

Status Batch::run(std::span<const Job> jobs, BatchObserver& observer) const {
  return BatchRun(*this, observer).run(jobs);
}

std::string describe_losses(const Report& report) {
  // Half of a collection may lack these, and they don't change its shapes.
  static constexpr auto kOfLooks = std::to_array<std::string_view>(
      {"missing_material_library", "missing_texture", "side_file_outside", "texture_left_out"});
  std::string text;
  for (const Warning& warning : report.warnings) {
    if (is_warning_of_loss(warning.code) && std::ranges::count(kOfLooks, warning.code) == 0)
      text += fmt::format("{}: {}\n", printable(report.file.value().path), printable(warning.message));
  }
  return text;
}

Batch measuring_batch(Engine& engine, const LoadOptions& load, const Request& request,
                      const std::function<Outcome(Report)>& render) {
  const auto guess = [load, request](const Job& job) {
    return guess_workload(job.path, job.bytes, load, request.sections.needs()).for_request(request);
  };
  const auto measure = [&engine, load, request, render](const Job& job, const JobResources& resources) {
    return render(engine.measure(job.path, load, request, resources.threads, open_options_of(job, resources),
                                 resources.backend));
  };
  const auto render_failure = [render](const Job& job, const Error& error) {
    return render(Report::of_failure(job.path, error));
  };
  // The meshes of a group have no times of their own.
  return {engine, guess, measure, render_failure, !load.timing};
}

}  // namespace meshgauge
