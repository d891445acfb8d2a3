// Places where meshes are measured, and the surfaces in them, without their executors' types.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <typeinfo>
#include <vector>

#include "algorithms/measure/report.h"
#include "core/multi_mesh_profile.h"
#include "io/input.h"
#include "io/read_options.h"
#include "mesh/caller_buffers.h"
#include "mesh/view.h"

namespace meshgauge {

struct LoadOptions {
  const Format* format = nullptr;  // By default, as the content or the name says.
  std::optional<bool> weld;        // By default, as the format suggests.
  bool use_tinyobjloader = false;
  bool strict = false;
  bool timing = false;
  std::optional<std::string> asset_root;
  UnitOptions units;
  std::optional<Unit> default_unit;  // For a file whose format doesn't say.
  Length tessellation = kDefaultTessellation;
  urdf::Options robot;

  ReadOptions reading_for(Needs needed) const {
    return {.use_tinyobjloader = use_tinyobjloader,
            .keep_attributes = (needed & (needs::kUvsAndNormals | needs::kColours)) != 0,
            .keep_colours = (needed & needs::kColours) != 0,
            .describe_asset = (needed & needs::kAsset) != 0,
            .keep_all_channels = (needed & needs::kAllChannels) != 0,
            .tessellation = tessellation,
            .robot = robot};
  }

  LoadOptions for_request(const Request& request) const {
    LoadOptions options = *this;
    options.robot.tolerates_missing = request.judges_links;
    return options;
  }

  bool welds(const Format& found, bool is_soup = false) const {
    return weld.value_or(found.welds_by_default || is_soup);
  }
};

// Gives a mesh the unit that its format or the default has for it, and warns if --unit contradicts the file.
void complete_unit(const Format& format, const LoadOptions& options, MeshInfo& info);

// For --strict: throws the first, if there is one.
void refuse_warnings(const std::vector<Warning>& warnings);

// A Surface on some back end, which it keeps alive. It counts as a caller of that.
class SurfaceHandle {
 public:
  virtual ~SurfaceHandle() = default;

  // "cpu" or "gpu:N", and the mesh in that one's memory.
  virtual const std::string& device() const = 0;
  virtual PackedView arrays() const = 0;
  virtual const MeshInfo& info() const = 0;
  size_t triangle_count() const { return arrays().triangle_count; }

  // Runs a task of app/backends/tasks on the surface's executor.
  template <class Task>
  Task::Result run(const Task& task, Timeline& timeline) {
    typename Task::Result result;
    run_task(typeid(Task), &task, &result, timeline);
    return result;
  }

  // The task that nearly every caller needs.
  Report measure(const Request& request, Timeline& timeline);

  // Another surface on the same back end. The mesh must be triangulated.
  virtual std::unique_ptr<SurfaceHandle> adopt_beside(HostMesh mesh, const std::optional<FileReport>& file,
                                                      Timeline& timeline) = 0;

  // With the attributes that it was loaded with.
  virtual HostMesh download(Timeline& timeline) = 0;

  // Frees its threads and scratch memory, for a surface that may now lie idle. Cached results stay.
  virtual void release_scratch() = 0;

 private:
  virtual void run_task(const std::type_info& type, const void* task, void* result, Timeline& timeline) = 0;
};

// A ScratchGuard is held for one call of a library, and releases the scratch at its end. A program may hold
// thousands of surfaces, or fork, so none keeps threads or scratch memory between calls.
struct ScratchReleaser {
  void operator()(SurfaceHandle* handle) const { handle->release_scratch(); }
};
using ScratchGuard = std::unique_ptr<SurfaceHandle, ScratchReleaser>;

// Some CPU cores, or one stream of one GPU. One caller at a time, on any thread.
class Backend {
 public:
  virtual ~Backend() = default;

  // Reads, triangulates and welds.
  virtual std::unique_ptr<SurfaceHandle> load(const Input& input, const LoadOptions& options, Needs needs,
                                              Timeline& timeline) = 0;

  // The arrays must be in this back end's memory. It throws for a bad index or coordinate.
  virtual std::unique_ptr<SurfaceHandle> from_arrays(const StridedView& arrays, ArrayUse use, Needs needs,
                                                     Timeline& timeline) = 0;

  // It must be triangulated.
  virtual std::unique_ptr<SurfaceHandle> adopt(HostMesh mesh, Needs needs, Timeline& timeline) = 0;

  // Loads just what the request needs, and measures it.
  Report measure(const Input& input, const LoadOptions& options, const Request& request, Timeline& timeline);
};

std::unique_ptr<Backend> make_cpu_backend(unsigned threads);

// One thread's way to put many meshes through a GPU at once, so that they share its launches.
class MultiMeshRunner {
 public:
  // Must not throw. It may run any task that doesn't say kRunsAlone.
  using Work = std::function<void(size_t mesh, Backend& backend)>;

  virtual ~MultiMeshRunner() = default;

  // On the device, for the meshes of one run() together. One that finds no room fails with kDeviceMemory.
  virtual uint64_t memory() const = 0;

  // The works take turns on the calling thread. `on_waiting` hears when that starts and stops waiting for the
  // GPU.
  virtual void run(size_t meshes, const Work& work, const std::function<void(bool)>& on_waiting) = 0;

  virtual MultiMeshProfile profile() const = 0;
};

struct MultiMeshOptions {
  unsigned sharers = 1;  // Of the GPU's memory.
  int block_size = 0;
};

struct GpuDescription {
  std::string name;
  std::string compute_capability;
  int multiprocessors = 0;
  uint64_t memory_bytes = 0;
  std::string why_unusable;  // Empty if nothing speaks against it.
};

// The machine's GPUs. Tests put fakes in their place.
class Gpus {
 public:
  virtual ~Gpus() = default;

  // At least 1. Throws kNoDevice with the cause otherwise.
  virtual int count() = 0;
  virtual GpuDescription describe(int ordinal) = 0;

  // How many operations on doubles it can start in each cycle. Starts no context. Throws if it is unusable.
  virtual double double_precision_lanes(int ordinal) = 0;

  // `threads` feed it. A `block_size` of 0 is the one with the best occupancy.
  virtual std::unique_ptr<Backend> open(int ordinal, unsigned threads, int block_size) = 0;

  virtual std::unique_ptr<MultiMeshRunner> open_multi_mesh(int ordinal, const MultiMeshOptions& options) = 0;
};

// Starts nothing until it is asked something.
Gpus& cuda_gpus();

}  // namespace meshgauge
