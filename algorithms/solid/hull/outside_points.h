#pragma once

#include <span>

#include "algorithms/solid/hull/quickhull.h"

namespace meshgauge {

// Lets those of the points that lie outside a finished hull wait at its faces. With the hull of a sample,
// that drops most points in one parallel pass. False if the hull is too thin for this, and then it is
// unchanged.
bool add_outside_points(PartialHull& hull, std::span<const Vec3> points, Workers& workers);

}  // namespace meshgauge
