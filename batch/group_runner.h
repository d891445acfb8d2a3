#pragma once

#include <shared_mutex>

#include "batch/batch.h"
#include "batch/scheduler.h"

namespace meshgauge {

// One of the threads that put small files through a GPU, many at a time.
struct GroupRunner {
  const Batch& batch;
  std::span<const Job> jobs;
  std::span<const Workload> workloads;
  Scheduler& scheduler;
  std::shared_mutex& host_memory;  // A file that has run out of it is tried again with this to itself.
  uint64_t most_weight;
  unsigned number;
  unsigned threads;

  void serve() const;

 private:
  size_t run_together(Gathering& gathering, std::span<size_t> group, std::optional<Error>& fault) const;
  bool run_or_split(Gathering& gathering, std::span<size_t> group) const;
};

}  // namespace meshgauge
