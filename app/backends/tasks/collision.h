#pragma once

#include "algorithms/collision/request.h"
#include "app/backends/backend.h"

namespace meshgauge {

struct CollisionTask {
  using Result = CollisionShapes;
  const CollisionGoal& goal;
  std::optional<Length> gap;
};

// As a DistanceField gives them.
struct SolidDistancesTask {
  using Result = std::vector<double>;
  std::span<const Vec3> points;
};

}  // namespace meshgauge
