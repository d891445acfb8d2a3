#pragma once

#include <span>
#include <vector>

#include "core/geometry/vector.h"

namespace meshgauge {

// The numbers of `count` of the points: first 0, and then each time one that is farthest from all those
// before.
std::vector<uint32_t> farthest_point_order(std::span<const Vec3> points, size_t count);

}  // namespace meshgauge
