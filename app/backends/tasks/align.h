#pragma once

#include "algorithms/align/alignment.h"
#include "app/backends/backend.h"

namespace meshgauge {

struct AlignTask {
  using Result = Alignment;
  const AlignRequest& request;
  SurfaceHandle& other;  // The one that is moved. It must be on the same back end.
};

// How far points that are spread evenly over the surface lie from another.
struct SampleDistancesTask {
  using Result = std::vector<double>;
  SurfaceHandle& other;
  size_t count;
};

}  // namespace meshgauge
