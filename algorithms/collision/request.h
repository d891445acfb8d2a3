#pragma once

#include <functional>
#include <string_view>

#include "algorithms/solid/hull/convex_hull.h"

namespace meshgauge {

enum class CollisionShape : uint8_t { kHull, kBox, kParts };
inline constexpr auto kCollisionShapeNames = std::to_array<std::string_view>({"hull", "box", "parts"});

struct CollisionGoal {
  CollisionShape shape = CollisionShape::kParts;
  double max_distance = 0;
  uint32_t max_parts = 32;
  uint32_t max_vertices = 64;
};

struct CollisionShapes {
  std::vector<ConvexHull> parts;  // None is flat.
  double max_distance = 0;        // No point in any of them is farther from the solid and its sheets.
};

// For each point, its distance from the solid and its sheets. Within the solid it is 0 or less, and no more
// than that deep.
using DistanceField = std::function<std::vector<double>(std::span<const Vec3> points)>;

}  // namespace meshgauge
