#pragma once

#include "core/host_buffer.h"
#include "gpu/multi_mesh/arena.h"
#include "gpu/multi_mesh/upload_queue.h"

namespace meshgauge::multi_mesh {

// What all meshes have asked of the device since they last waited for it. A mesh's steps are numbered. Those
// with one number and one kernel make one launch.
class Round {
 public:
  struct Sort {
    uint64_t* keys;
    uint32_t* values;  // May be null.
    size_t count;
    int bits;
  };

  Round(Device& device, Arena& arena, UploadQueue& upload_queue)
      : device_(device), arena_(arena), upload_queue_(upload_queue) {}

  size_t steps() const { return steps_.size(); }

  template <class Kernel>
  void add(size_t step, Launcher launcher, const Task<Kernel>& task, size_t units) {
    tasks_for(step, launcher, Kernel::kName).add(task, units);
  }
  void add(size_t step, const Sort& sort);

  // Before all steps, so the buffer must be a fresh one.
  void add_fill(char* buffer, size_t bytes, uint8_t byte);

  // After all steps.
  void add_download(const char* from, std::span<char> to) { downloads_.push_back({from, to}); }

  // Returns how many launches that took.
  size_t launch();

  // Waits for the device, and ends the round.
  void deliver();

  void clear();

 private:
  // Of one launch.
  struct Tasks {
    Launcher launcher;
    const char* name;
    std::vector<char> bytes;
    std::vector<uint32_t> first_units;
    size_t unit_count = 0;

    template <class Kernel>
    void add(const Task<Kernel>& task, size_t units) {
      const auto* own = reinterpret_cast<const char*>(&task);
      // With room for both, neither can fail alone.
      if (first_units.size() == first_units.capacity()) first_units.reserve(2 * first_units.size() + 1);
      bytes.insert(bytes.end(), own, own + sizeof task);
      first_units.push_back(static_cast<uint32_t>(unit_count));
      unit_count += units;
    }
    void add_copy(const void* from, void* to, size_t size);
  };

  struct Step {
    std::vector<Tasks> launches;
    std::vector<Sort> sorts;
  };

  struct Download {
    const char* from;
    std::span<char> to;
  };

  static Tasks no_fills();
  static Tasks no_copies();
  Step& step_at(size_t number);
  Tasks& tasks_for(size_t step, Launcher launcher, const char* name);
  template <class T>
  T* scratch(size_t count);
  size_t add_to_table(std::span<const std::byte> bytes);
  void plan(const Tasks& tasks);
  void plan(std::span<const Sort> sorts);
  void plan_downloads();

  Device& device_;
  Arena& arena_;
  UploadQueue& upload_queue_;
  Tasks fills_ = no_fills();
  std::vector<Step> steps_;
  std::vector<Download> downloads_;

  // The tasks of all launches go to the device together. Each action is then told where.
  HostBuffer<char> table_;
  std::vector<std::function<void(const char* table)>> actions_;
  std::span<const char> results_;  // On the device.
};

}  // namespace meshgauge::multi_mesh
