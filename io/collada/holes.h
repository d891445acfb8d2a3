#pragma once

#include <vector>

#include "io/scene/geometry.h"

namespace meshgauge::collada {

// One polygon that covers just what lies within `outline` and outside the holes: it runs out to each hole
// along a bridge, around it, and back.
std::vector<scene::Corner> joined_with_holes(std::vector<scene::Corner> outline,
                                             std::vector<std::vector<scene::Corner>> holes,
                                             std::span<const Vec3> positions, Line line);

}  // namespace meshgauge::collada
