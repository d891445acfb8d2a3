#pragma once

#include <vector>

#include "io/scene/geometry.h"

namespace meshgauge::collada {

// The corners of one polygon, with a bridge to each hole.
std::vector<scene::Corner> polygon_with_holes(const std::vector<scene::Corner>& outline,
                                              std::span<const std::vector<scene::Corner>> holes,
                                              std::span<const Vec3> positions, Line line);

}  // namespace meshgauge::collada
