// Runs the ordinary algorithms for many meshes on one thread, each in a fibre. A mesh's kernels are only
// recorded. Once every mesh waits for a result, one launch for each kind of kernel serves them all, and
// one copy brings back the results.
#pragma once

#include <chrono>
#include <deque>
#include <exception>

#include "core/fibre.h"
#include "core/multi_mesh_profile.h"
#include "gpu/multi_mesh/round.h"

namespace meshgauge::multi_mesh {

class FibreScheduler {
 public:
  FibreScheduler(Device& device, size_t memory_limit);

  // Calls work(mesh) for each mesh below `count`, which must not throw. `on_waiting` hears when the thread
  // starts and stops waiting for the device.
  void run(size_t count, const std::function<void(size_t)>& work,
           const std::function<void(bool)>& on_waiting);

  size_t memory_limit() const { return arena_.limit(); }
  MultiMeshProfile profile() const;

  // The rest is for the work of a mesh.
  Arena& arena() { return arena_; }
  UploadQueue& upload_queue() { return upload_queue_; }
  Round& round() { return round_; }
  size_t next_step() { return step_++; }
  void skip_steps(size_t count) { step_ += count; }

  // Waits for the round's end. If the device has failed in this run, it throws.
  void download(const char* from, std::span<char> to);

  // Waits until every other mesh has called this too, or has ended.
  void stage_barrier() { pause_as(State::kAtBarrier); }

 private:
  enum class State : uint8_t { kReady, kWaiting, kAtBarrier };

  struct Mesh {
    Fibre fibre;
    State state = State::kReady;
  };

  void pause_as(State state);
  void end_round(const std::function<void(bool)>& on_waiting);
  void lap(const char* stage);

  Arena arena_;
  UploadQueue upload_queue_;
  Round round_;
  std::deque<Mesh> meshes_;  // They are used again.
  Mesh* running_ = nullptr;
  size_t step_ = 0;
  std::exception_ptr failure_;
  MultiMeshProfile profile_;
  std::chrono::steady_clock::time_point last_lap_;
};

}  // namespace meshgauge::multi_mesh
