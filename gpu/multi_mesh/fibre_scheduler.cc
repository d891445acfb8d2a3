#include "gpu/multi_mesh/fibre_scheduler.h"

#include <algorithm>

namespace meshgauge::multi_mesh {

// Every stage is there from the start, since nothing may fail while fibres are under way.
FibreScheduler::FibreScheduler(Device& device, size_t memory_limit)
    : arena_(device, memory_limit), upload_queue_(device), round_(device, arena_, upload_queue_) {
  for (const char* stage : {"reading", "algorithms", "launching", "waiting", "printing"})
    profile_.seconds[stage] = 0;
}

void FibreScheduler::run(size_t count, const std::function<void(size_t)>& work,
                         const std::function<void(bool)>& on_waiting) {
  last_lap_ = std::chrono::steady_clock::now();
  while (meshes_.size() < count) meshes_.emplace_back();
  std::vector<Mesh*> unfinished(count);
  for (size_t number = 0; number < count; ++number) {
    unfinished[number] = &meshes_[number];
    meshes_[number].fibre.assign([&work, number] { work(number); });
    meshes_[number].state = State::kReady;
  }
  failure_ = nullptr;
  State released = State::kReady;
  for (const char* stage = "reading"; !unfinished.empty(); stage = "algorithms") {
    const size_t first_step = round_.steps();
    for (Mesh* mesh : unfinished) {
      if (mesh->state != released) continue;
      running_ = mesh;
      step_ = first_step;
      mesh->fibre.resume();
    }
    std::erase_if(unfinished, [](const Mesh* mesh) { return !mesh->fibre.has_work(); });
    lap(unfinished.empty() ? "printing" : stage);
    const bool any_waits = std::ranges::find(unfinished, State::kWaiting, &Mesh::state) != unfinished.end();
    if (any_waits) end_round(on_waiting);
    released = any_waits ? State::kWaiting : State::kAtBarrier;
  }
  // A mesh that has failed may have left something behind.
  round_.clear();
  upload_queue_.forget();
  arena_.reset();
  ++profile_.groups;
  profile_.meshes += count;
}

// A failure loses the steps of meshes that aren't waiting too, so it lasts for the whole run.
void FibreScheduler::end_round(const std::function<void(bool)>& on_waiting) {
  try {
    if (!failure_) profile_.launches += round_.launch();
  } catch (...) {
    failure_ = std::current_exception();
  }
  lap("launching");
  on_waiting(true);
  try {
    if (!failure_) round_.deliver();
  } catch (...) {
    failure_ = std::current_exception();
  }
  on_waiting(false);
  lap("waiting");
  ++profile_.rounds;
}

void FibreScheduler::pause_as(State state) {
  running_->state = state;
  running_->fibre.pause();
  if (failure_) std::rethrow_exception(failure_);
}

void FibreScheduler::download(const char* from, std::span<char> to) {
  if (to.empty()) return;
  round_.add_download(from, to);
  pause_as(State::kWaiting);
}

void FibreScheduler::lap(const char* stage) {
  const auto now = std::chrono::steady_clock::now();
  profile_.seconds[stage] += std::chrono::duration<double>(now - std::exchange(last_lap_, now)).count();
}

MultiMeshProfile FibreScheduler::profile() const {
  MultiMeshProfile all = profile_;
  all.device_bytes = arena_.held_bytes();
  return all;
}

}  // namespace meshgauge::multi_mesh
