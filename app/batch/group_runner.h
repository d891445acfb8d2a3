#pragma once

#include <chrono>
#include <shared_mutex>

#include "app/batch/batch.h"
#include "app/batch/scheduler.h"

namespace meshgauge {

// One of the threads that put small files through a GPU, many at a time.
class GroupRunner {
 public:
  // The same for all of them.
  struct Shared {
    const Batch& batch;
    std::span<const Job> jobs;
    std::span<const Workload> workloads;
    std::shared_mutex& host_memory;  // A file that has run out of it is tried again with this to itself.
    uint64_t max_weight;
    unsigned threads;
  };

  GroupRunner(const Shared& shared, unsigned number, Scheduler& scheduler)
      : shared_(shared), number_(number), scheduler_(scheduler) {}

  void serve();

 private:
  using Clock = std::chrono::steady_clock;

  size_t run_together(MultiMeshRunner& runner, std::span<size_t> group, std::optional<Error>& fault);
  bool run_or_split(MultiMeshRunner& runner, std::span<size_t> group);
  void note_waiting(bool is_waiting);
  void hold_core(bool holds);

  Shared shared_;
  unsigned number_;
  Scheduler& scheduler_;
  bool holds_core_ = false;
  Clock::time_point last_change_;
  Clock::duration waited_more_by_{};  // Than it has worked.
};

}  // namespace meshgauge
