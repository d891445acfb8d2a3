// Polygons in space, as the numbers of their corners' positions.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/error.h"
#include "core/geometry/triangle.h"

namespace meshgauge {

using Loop = std::vector<uint32_t>;

// Newell's normal, as long as twice the area that is seen along it.
Vec3 scaled_normal_of(const Loop& loop, std::span<const Vec3> positions);

// One polygon that covers just what lies within `outline` and outside the holes: it runs out to each hole
// along a bridge, around it, and back. Nothing if a hole doesn't lie within it. Throws past a limit on work.
std::optional<Loop> bridge_holes(Loop outline, std::vector<Loop> holes, std::span<const Vec3> positions,
                                 Line line = {});

}  // namespace meshgauge
