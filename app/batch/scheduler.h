// Runs many jobs side by side within a budget of cores and memory, and hands back their results in order.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "app/batch/outcome.h"

namespace meshgauge {

struct Resources {
  unsigned cores = 1;
  uint64_t memory = 0;
};

class Scheduler;

// Threads of their own, which take small jobs many at a time.
struct Groups {
  unsigned threads = 0;
  bool take_all = false;  // Otherwise small jobs also run alone, on the cores that these threads leave idle.

  // 0 for a job that only runs alone.
  std::function<uint64_t(size_t job)> weight;

  // The life of one thread. It must finish each job that it claims.
  std::function<void(unsigned number, Scheduler& scheduler)> serve;
};

class Scheduler {
 public:
  // No job may need more than the budget.
  using Plan = std::function<Resources(size_t job)>;
  // Runs on any thread. Counts the bytes that it has read.
  using Work = std::function<Outcome(size_t job, std::atomic<uint64_t>& bytes_read)>;

  Scheduler(size_t jobs, Resources budget, Plan plan, Work work, Groups groups = {});
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();  // Waits for the jobs that are running, and starts no more.

  // The outcomes that are next in order. Waits up to `patience` for there to be one. Throws what the
  // next job threw.
  std::vector<Outcome> take(std::chrono::milliseconds patience);

  // Calls visit(job, bytes_read, is_finished) for each job that may have started but hasn't been taken.
  void for_each_pending(const std::function<void(size_t, uint64_t, bool)>& visit);

  // The rest is for the threads of Groups. This gives the next small jobs, or none at the end.
  std::vector<size_t> claim_group(uint64_t max_weight);

  // Such a thread never waits for a core. It says when it has one, so that fewer jobs start alone.
  void count_busy_core(bool is_busy);

  std::atomic<uint64_t>& bytes_read(size_t job) { return slot_of(job).bytes_read; }
  void finish(size_t job, Outcome outcome);

  // Finishes the job by the ordinary Work.
  void run_alone(size_t job);

 private:
  struct Slot {
    std::atomic<uint64_t> bytes_read = 0;
    std::optional<Outcome> outcome;
    std::exception_ptr failure;

    bool is_finished() const { return outcome || failure; }
  };

  void start_threads(unsigned cores);
  void serve();
  void serve_groups(unsigned number);
  Slot& slot_of(size_t job) { return slots_[job % slots_.size()]; }
  bool is_small(size_t job) const { return groups_.threads > 0 && groups_.weight(job) > 0; }
  size_t first_from(size_t job, bool small) const;
  size_t next_alone() const;
  void pass(size_t job);
  bool can_start(size_t job, Resources& need) const;
  std::vector<size_t> next_group(uint64_t max_weight) const;

  size_t jobs_;
  Plan plan_;
  Work work_;
  Groups groups_;
  std::vector<Slot> slots_;  // A ring, so that a thread needs no memory to start a job.
  int64_t free_cores_;
  uint64_t free_memory_;
  std::mutex mutex_;
  std::condition_variable may_start_;
  std::condition_variable may_claim_;
  std::condition_variable ready_;
  size_t next_small_;  // Each kind starts in order.
  size_t next_large_;
  size_t taken_ = 0;
  unsigned serving_groups_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace meshgauge
