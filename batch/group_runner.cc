#include "batch/group_runner.h"

#include <algorithm>

namespace meshgauge {

void GroupRunner::serve() const {
  while (Gathering* gathering = batch.engine.gathering(number, threads, workloads)) {
    for (bool works = true; works;) {
      std::vector<size_t> group = scheduler.claim_group(std::min(most_weight, gathering->memory()));
      if (group.empty()) return;
      scheduler.count_busy_core(true);
      works = run_or_split(*gathering, group);
      scheduler.count_busy_core(false);
    }
  }
}

// Moves the jobs that are left undone to the front, and returns how many they are.
size_t GroupRunner::run_together(Gathering& gathering, std::span<size_t> group,
                                 std::optional<Error>& fault) const {
  constexpr size_t kDone = SIZE_MAX;
  const auto work = [&](size_t mesh, Backend& backend) {
    const size_t job = group[mesh];
    try {
      Outcome outcome = batch.process(jobs[job], {1, &scheduler.bytes_read(job), &backend});
      if (outcome.device_error && outcome.device_error->code() != ErrorCode::kDeviceMemory)
        fault = outcome.device_error;
      if (outcome.device_error || outcome.lacked_memory) return;
      jobs[job].release();
      scheduler.finish(job, std::move(outcome));
      group[mesh] = kDone;
    } catch (const std::bad_alloc&) {
      return;
    }
  };
  try {
    const std::shared_lock beside_others(host_memory);
    gathering.run(group.size(), work, [&](bool is_waiting) { scheduler.count_busy_core(!is_waiting); });
  } catch (...) {
    if (current_error().code() != ErrorCode::kOutOfMemory) fault = current_error();
  }
  return std::ranges::remove(group, kDone).begin() - group.begin();
}

// False once the GPU has failed. A file that no group has room for gets the treatment of a large one.
bool GroupRunner::run_or_split(Gathering& gathering, std::span<size_t> group) const {
  if (group.empty()) return true;
  std::optional<Error> fault;
  const std::span<size_t> undone = group.first(run_together(gathering, group, fault));
  if (fault) batch.engine.retire_gathering(number, *fault);
  if (fault || group.size() == 1) {
    for (const size_t job : undone) scheduler.run_alone(job);
    return !fault;
  }
  const size_t half = undone.size() / 2;
  if (run_or_split(gathering, undone.first(half))) return run_or_split(gathering, undone.subspan(half));
  for (const size_t job : undone.subspan(half)) scheduler.run_alone(job);
  return false;
}

}  // namespace meshgauge
