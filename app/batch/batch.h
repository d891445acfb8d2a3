// Does some work on each of a list of files, side by side, and hands over the outcomes in order. It prints
// nothing and catches no signal: an observer does that.
#pragma once

#include <span>

#include "app/backends/engine.h"
#include "app/batch/outcome.h"
#include "app/batch/paths.h"

namespace meshgauge {

class Resumption;

// All of its calls come on the thread that runs the batch.
class BatchObserver {
 public:
  virtual ~BatchObserver() = default;

  // The next few jobs, and an outcome for each.
  virtual void take(std::span<const Job> jobs, std::span<const Outcome> outcomes) = 0;

  // Asked before any job starts on another thread, and then many times a second. After a no, the batch waits
  // for the jobs that are running, and drops their outcomes.
  virtual bool wants_to_go_on() { return true; }

  // Before a GPU is started for groups of small files: how many of their kernels should be able to run at
  // once.
  virtual void expect_concurrent_kernels(unsigned /*count*/) {}

  // These figures count work that is under way too.
  virtual bool wants_progress() const { return false; }
  virtual void take_progress(uint64_t /*files*/, uint64_t /*bytes*/) {}
};

// What one job may use.
struct JobResources {
  unsigned threads = 0;                         // Of the CPU. 0 for all.
  std::atomic<uint64_t>* bytes_read = nullptr;  // For it to count into.
  Backend* backend = nullptr;  // That of the group that it is in, if any. Work must then use no other.
  Dependencies* dependencies = nullptr;  // For it to note its files in, if the run keeps a journal.

  // Calls work(backend) with the group's back end, or else with the engine's choice.
  void run(Engine& engine, const Workload& workload, const std::function<void(Backend&)>& work) const {
    backend != nullptr ? work(*backend) : engine.run(workload, threads, work);
  }
};

inline OpenOptions open_options_of(const Job& job, const JobResources& resources = {}) {
  return {job.origin.get(), resources.bytes_read, job.named_folders, resources.dependencies};
}

// The three functions run on any thread.
struct Batch {
  Engine& engine;
  std::function<Workload(const Job& job)> guess_workload;
  std::function<Outcome(const Job& job, const JobResources& resources)> work;
  std::function<Outcome(const Job& job, const Error& error)> outcome_of_failure;

  bool allows_multi_mesh = false;  // Whether `work` uses the back end in its JobResources.
  Resumption* resumption = nullptr;

  // Throws only if there is no memory even for a failure's outcome.
  Outcome process(const Job& job, JobResources resources = {}) const;

  // Returns the worst status.
  Status run(std::span<const Job> jobs, BatchObserver& observer) const;
};

// The batch that measures each file. `render` gets its report, or one that holds its error.
Batch measuring_batch(Engine& engine, const LoadOptions& load, const Request& request,
                      const std::function<Outcome(Report report)>& render);

// Lines for standard error, for an output that has no place for warnings.
std::string describe_losses(const Report& report);

}  // namespace meshgauge
