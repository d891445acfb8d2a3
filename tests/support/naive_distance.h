// Distances by trying every triangle. They share no formula with the product.
#pragma once

#include "core/geometry/summary.h"
#include "tests/support/meshes.h"

namespace meshgauge::testing {

double naive_distance(Vec3 point, const Facet& facet);
double naive_distance(Vec3 point, const Soup& soup);

// Holds the greatest distance of a point of `from`. It is wider than `tolerance` only if that takes too long.
Range naive_farthest_distance(const Soup& from, const Soup& to, double tolerance);

}  // namespace meshgauge::testing
