// Convex shapes that hold a solid. algorithms/README.md has the method.
#pragma once

#include "algorithms/collision/request.h"
#include "core/workers.h"

namespace meshgauge {

// The facets must include the solid's boundary and its sheets, and there must be one.
CollisionShapes decompose(std::vector<Facet> facets, const DistanceField& field, const CollisionGoal& goal,
                          Workers& workers);

}  // namespace meshgauge
