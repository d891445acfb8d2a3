#pragma once

#include "algorithms/solid/unite/union_boundary.h"

namespace meshgauge {

// Rounding leaves hairline gaps between faces that were meant to be flush. This drops each piece that has the
// solid within `gap` in front of its centre and of its corners. `searches` must have loaded the input.
void drop_faces_of_gaps(const UnionInput& input, double gap, UnionSearches& searches,
                        UnionBoundary& boundary);

}  // namespace meshgauge
