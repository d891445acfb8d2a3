// Predicts which back end is faster. docs/performance.md has the measurements behind the constants.
#pragma once

#include "app/backends/backend.h"

namespace meshgauge {

inline constexpr double kGpuStartSeconds = 0.26;

// The card that the constants were measured on: an H100, with 64 in each of 132 multiprocessors.
inline constexpr double kMeasuredDoubleLanes = 132 * 64;

// What the choice of a back end depends on.
struct Workload {
  uint64_t bytes;
  const Format* format;
  Needs needs;
  bool host_reads = false;         // Whichever back end measures, so a GPU saves nothing on reading.
  const Source* source = nullptr;  // If given, the disk works on it while the first GPU starts.
  bool is_packed = false;
  bool samples_walls = false;  // That takes long even for the smallest mesh.

  // Points or pixels, whose work doesn't go by the file's size, and how long one core takes for them.
  uint64_t points = 0;
  double point_seconds = 0;

  bool compares = false;

  // For percentiles and parts, in seconds of one core for a gigabyte of OBJ.
  double sorting = 0;

  Workload for_request(const Request& request) const;
};

// Makes it that of the distances between two files, whose bytes it has together. `fixed_seconds` is how long
// one core takes for the smallest pair.
inline Workload for_comparing(Workload both, double fixed_seconds) {
  both.compares = true;
  both.point_seconds = fixed_seconds;
  return both;
}

Workload workload_of(const Input& input, const LoadOptions& options, Needs needs);

// From the name and the size. Only a file that is large enough for it to matter is looked into.
Workload guess_workload(const std::string& path, uint64_t bytes, const LoadOptions& options, Needs needs);

// How much sooner a GPU that has already started is done with a file than `threads` cores. May be negative.
double seconds_saved_by_gpu(const Workload& workload, unsigned threads, double double_lanes);

// The device memory that a file is likely to take in a MultiMeshRunner. 0 if it should have a GPU to itself,
// or isn't a regular file.
uint64_t multi_mesh_memory(const Workload& workload);

// How much sooner a GPU and `threads` cores are done with the small ones among the files than the cores
// alone, which work while it starts. May be negative.
double seconds_saved_by_multi_mesh(std::span<const Workload> files, unsigned threads, double double_lanes);

}  // namespace meshgauge
