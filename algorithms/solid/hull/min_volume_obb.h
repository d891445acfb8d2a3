#pragma once

#include "algorithms/solid/hull/convex_hull.h"

namespace meshgauge {

struct BoundingObb {
  Vec3 size{};  // Descending.
  Vec3 center{};
  Axes axes;  // Of unit length, right-handed, and in the order of `size`.

  double volume() const { return size.x * size.y * size.z; }
};

// The smallest oriented bounding box that the search finds, by volume and then by area. It may miss the true
// minimum, but is never larger than the AABB.
BoundingObb min_volume_obb(const ConvexHull& hull, Workers& workers);
BoundingObb min_volume_obb(const ConvexHull& hull);

}  // namespace meshgauge
