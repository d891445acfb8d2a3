#pragma once

#include <span>

#include "core/geometry/triangle.h"

namespace meshgauge {

// Splits a polygon of n corners into n - 2 triangles of corner numbers, in the plane across `normal`.
// If it crosses itself there, some of them face backwards.
void clip_ears(std::span<const Vec3> corners, Vec3 normal, std::span<Triangle> triangles);

}  // namespace meshgauge
