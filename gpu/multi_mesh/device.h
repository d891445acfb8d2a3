// What a device must do to run one kernel for many meshes in one launch.
//
// Besides the functions of Device, it has three static templates, each a Launcher: for_each<Kernel>,
// tile_totals<Kernel> and emit<Kernel>. All work happens in the order in which it is asked for.
#pragma once

#include <memory>
#include <span>

#include "core/exec/select.h"

namespace meshgauge::multi_mesh {

// One mesh's part of a launch.
template <class Kernel>
struct Task {
  size_t count;
  void* tiles;  // Of Kernel::Total: what tile_totals writes, or what emit reads.
  Kernel kernel;
};

// A launch is cut into units, each for one warp: a tile, or for for_each so many items.
template <class Kernel>
constexpr size_t kItemsPerUnit = requires { Kernel::kIsSlow; } ? kLanes : 4 * kLanes;

struct Launch {
  const char* name;
  const void* tasks;
  const uint32_t* first_units;  // Of each task.
  uint32_t task_count;
  uint32_t unit_count;

  template <class Kernel>
  struct Unit {
    const Task<Kernel>& task;
    size_t number;  // Within the task.
  };

  template <class Kernel>
  MG_HD Unit<Kernel> unit(size_t number) const {
    const size_t task =
        partition_point(1, task_count, [&](size_t at) { return first_units[at] <= number; }) - 1;
    return {static_cast<const Task<Kernel>*>(tasks)[task], number - first_units[task]};
  }
};

// Every buffer starts at a multiple of this, and has room up to the next.
inline constexpr size_t kAlignment = 128;

struct FillWords {
  static constexpr const char* kName = "fill";
  uint64_t* words;
  uint64_t value;

  MG_HD void operator()(size_t word) const { words[word] = value; }
};

// An item is four bytes, or what is left.
struct CopyBytes {
  static constexpr const char* kName = "copy";
  const char* from;
  char* to;
  size_t bytes;

  MG_HD void operator()(size_t item) const {
    if ((reinterpret_cast<size_t>(from) | reinterpret_cast<size_t>(to) | bytes) % sizeof(uint32_t) == 0) {
      reinterpret_cast<uint32_t*>(to)[item] = reinterpret_cast<const uint32_t*>(from)[item];
      return;
    }
    for (size_t at = item * sizeof(uint32_t); at < lesser(bytes, (item + 1) * sizeof(uint32_t)); ++at)
      to[at] = from[at];
  }
};

// Lists that lie one after the other. Each is sorted on its own, stably and in place.
struct Segments {
  uint64_t* keys;
  uint32_t* values;
  uint64_t* spare_keys;
  uint32_t* spare_values;
  const uint32_t* starts;  // And the end of the last.
  uint32_t count;
  uint32_t items;
  int bits;
};

class Device {
 public:
  virtual ~Device() = default;

  // Throws kDeviceMemory.
  virtual std::shared_ptr<char> allocate(size_t bytes) = 0;

  // Host memory to send from. Each call gives the next of a few slots, once that is free again.
  virtual std::span<char> next_slot() = 0;

  // `bytes` lie in the latest slot.
  virtual void send(std::span<const char> bytes, char* to) = 0;

  // Waits for all work. Gives as much of the start as a slot holds, which stays until the next call.
  virtual std::span<const char> fetch(const char* from, size_t bytes) = 0;

  virtual void fill(const Launch& of_fill_words) = 0;
  virtual void copy(const Launch& of_copy_bytes) = 0;
  virtual void sort(const Segments& segments) = 0;
};

using Launcher = void (*)(Device& device, const Launch& launch);

}  // namespace meshgauge::multi_mesh
