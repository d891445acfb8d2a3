// Predicts which back end is faster. docs/performance.md has the measurements behind the constants.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/report.h"
#include "io/input.h"

namespace meshgauge {

inline constexpr double kGpuStartSeconds = 0.26;

// How much sooner a GPU that has already started is done with a file than `threads` cores. May be negative.
inline double seconds_saved_by_gpu(uint64_t bytes, Format format, const Sections& sections,
                                   unsigned threads) {
  constexpr double kGpuSecondsPerFile = 0.004;
  const double gigabytes = static_cast<double>(bytes) / 1e9;
  // The host reads OFF and glTF for either back end. Binary files hold more triangles to the byte than text.
  const bool gpu_reads = format != Format::kOff && format != Format::kGltf;
  const double density = format == Format::kPly || format == Format::kGltf ? 2 : 1;
  const double reading = gpu_reads ? 1.2 : 0;
  const double measuring =
      density * (sections.need_adjacency() ? 3.7 : 0.3) + (welds_by_default(format) ? 3 : 0);
  const double cpu = gigabytes * (reading + measuring) / std::pow(threads, 0.85);
  const double gpu = kGpuSecondsPerFile + gigabytes * (0.015 + 1 / std::min(45.0, 4.0 * threads));
  return cpu - gpu;
}

}  // namespace meshgauge
