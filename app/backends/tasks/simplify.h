#pragma once

#include "algorithms/simplify/request.h"
#include "app/backends/backend.h"

namespace meshgauge {

struct SimplifyTask {
  using Result = Simplified;
  const SimplifyProblem& problem;
  const HostMesh* other = nullptr;  // If given, this one is simplified, on the surface's back end.
};

// For a simplified version of the surface that was put together from parts, which didn't know of each other.
struct CheckSimplifiedTask {
  struct Result {
    double max_distance = 0;
    std::vector<uint32_t>
        offenders;  // If it has more intersections than the surface: its triangles that have any.
  };

  const HostMesh& coarse;
  double estimate;
  std::optional<double> limit;
};

}  // namespace meshgauge
