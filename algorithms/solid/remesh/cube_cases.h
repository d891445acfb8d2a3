// The triangles of marching cubes (Lorensen and Cline, 1987), chosen so that no two can meet.
//
// On each face, solid corners that only a diagonal joins are kept apart, so neighbouring cubes agree. That
// gives closed loops on the cube's skin, of which no two have a common point in their convex hulls. Each
// becomes a fan about a vertex whose two faces the loop passes only once. A ray from there leaves the cube at
// one point, so the fan can't pass through itself, wherever on their edges the vertices lie.
#pragma once

#include <span>

#include "core/geometry/host_device.h"

namespace meshgauge {

// Bit a of a corner's number is its place along axis a. An edge's is 8 times its axis, plus its lower corner.
struct CubeCase {
  uint8_t triangles;
  uint8_t edges[15];
};

// By the set of the solid corners.
std::span<const CubeCase> cube_cases();

}  // namespace meshgauge
