// From a convex hull to a shape that a simulator takes: it holds the hull, has a body and few vertices, and
// is still convex in single precision.
#pragma once

#include "algorithms/collision/polytope.h"

namespace meshgauge {

// `max_vertices` is at least 8.
ConvexHull enclosing_polytope(const ConvexHull& hull, uint32_t max_vertices, double min_thickness);

ConvexHull enclosing_box(const ConvexHull& hull, double min_thickness);

// A box along the principal axes of the points, which is quick to find.
BoundingObb principal_box(std::span<const Vec3> points);

// The numbers of `count` points that are spread evenly, and more densely where their weight is greater.
std::vector<uint32_t> spread_among(std::span<const Vec3> points, std::span<const double> weights,
                                   size_t count);

}  // namespace meshgauge
