// How a convex hull can lie on a printer's bed, and fit into the printer.
#pragma once

#include "algorithms/solid/hull/convex_hull.h"

namespace meshgauge {

// The direction that is up when it lies on each of its largest flat sides, from the largest on.
std::vector<Vec3> resting_directions(const ConvexHull& hull, size_t most);

// About the most that it can be scaled by, and still fit into a box of that size some way. The search ends
// once it reaches 1.
double largest_scale_within(Vec3 space, const ConvexHull& hull);

// The same for a box that is turned only by right angles.
double largest_scale_within(Vec3 space, const Box& box);

}  // namespace meshgauge
