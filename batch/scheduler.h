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

#include "batch/outcome.h"

namespace meshgauge {

struct Resources {
  unsigned cores = 1;
  uint64_t memory = 0;
};

class Scheduler {
 public:
  // No job may need more than the budget.
  using Plan = std::function<Resources(size_t job)>;
  // Runs on any thread. Counts the bytes that it has read.
  using Work = std::function<Outcome(size_t job, std::atomic<uint64_t>& bytes_read)>;

  Scheduler(size_t jobs, Resources budget, Plan plan, Work work);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();  // Waits for the jobs that are running, and starts no more.

  // The outcomes that are next in order. Waits up to `patience` for there to be one. Throws what the
  // next job threw.
  std::vector<Outcome> take(std::chrono::milliseconds patience);

  // Calls visit(job, bytes_read, is_finished) for each job that has started but hasn't been taken.
  void for_each_pending(const std::function<void(size_t, uint64_t, bool)>& visit);

 private:
  struct Slot {
    std::atomic<uint64_t> bytes_read = 0;
    std::optional<Outcome> outcome;
    std::exception_ptr failure;

    bool is_finished() const { return outcome || failure; }
  };

  void serve();
  Slot& slot_of(size_t job) { return slots_[job % slots_.size()]; }
  bool can_start(Resources& need) const;

  size_t jobs_;
  std::vector<Slot> slots_;  // A ring, so that a thread needs no memory to start a job.
  Resources free_;
  Plan plan_;
  Work work_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable ready_;
  size_t started_ = 0;
  size_t taken_ = 0;
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace meshgauge
