#include "app/batch/group_runner.h"

#include <algorithm>
#include <utility>

namespace meshgauge {

void GroupRunner::serve() {
  while (MultiMeshRunner* runner =
             shared_.batch.engine.multi_mesh_runner(number_, shared_.threads, shared_.workloads)) {
    for (bool works = true; works;) {
      std::vector<size_t> group = scheduler_.claim_group(std::min(shared_.max_weight, runner->memory()));
      if (group.empty()) return;
      hold_core(true);
      last_change_ = Clock::now();
      works = run_or_split(*runner, group);
      hold_core(false);
    }
  }
}

void GroupRunner::hold_core(bool holds) {
  if (std::exchange(holds_core_, holds) != holds) scheduler_.count_busy_core(holds);
}

// Feeding a GPU gets more files done than measuring them does, and a core that is lent out comes back late.
// So it is lent only where the GPU is the slower side.
void GroupRunner::note_waiting(bool is_waiting) {
  const Clock::time_point now = Clock::now();
  const Clock::duration elapsed = now - std::exchange(last_change_, now);
  waited_more_by_ += is_waiting ? -elapsed : elapsed;
  hold_core(!is_waiting || waited_more_by_.count() <= 0);
}

// Moves the jobs that are left undone to the front, and returns how many they are.
size_t GroupRunner::run_together(MultiMeshRunner& runner, std::span<size_t> group,
                                 std::optional<Error>& fault) {
  constexpr size_t kDone = SIZE_MAX;
  const auto work = [&](size_t mesh, Backend& backend) {
    const size_t job = group[mesh];
    try {
      Outcome outcome = shared_.batch.process(shared_.jobs[job], {1, &scheduler_.bytes_read(job), &backend});
      if (outcome.blames_the_device() && outcome.error->code() != ErrorCode::kDeviceMemory)
        fault = outcome.error;
      if (outcome.blames_the_device() || outcome.lacked_memory()) return;
      shared_.jobs[job].release();
      scheduler_.finish(job, std::move(outcome));
      group[mesh] = kDone;
    } catch (const std::bad_alloc&) {
      return;
    }
  };
  try {
    const std::shared_lock beside_others(shared_.host_memory);
    runner.run(group.size(), work, [&](bool is_waiting) { note_waiting(is_waiting); });
  } catch (...) {
    if (current_error().code() != ErrorCode::kOutOfMemory) fault = current_error();
  }
  return std::ranges::remove(group, kDone).begin() - group.begin();
}

// False once the GPU has failed. A file that no group has room for gets the treatment of a large one.
bool GroupRunner::run_or_split(MultiMeshRunner& runner, std::span<size_t> group) {
  if (group.empty()) return true;
  std::optional<Error> fault;
  const std::span<size_t> undone = group.first(run_together(runner, group, fault));
  if (fault) shared_.batch.engine.retire_multi_mesh(number_, *fault);
  if (fault || group.size() == 1) {
    for (const size_t job : undone) scheduler_.run_alone(job);
    return !fault;
  }
  const size_t half = undone.size() / 2;
  if (run_or_split(runner, undone.first(half))) return run_or_split(runner, undone.subspan(half));
  for (const size_t job : undone.subspan(half)) scheduler_.run_alone(job);
  return false;
}

}  // namespace meshgauge
