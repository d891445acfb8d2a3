// Rounding leaves hairline gaps between faces that were meant to be flush. They are no boundary of the solid.
#pragma once

#include "algorithms/solid/unite/union_boundary.h"

namespace meshgauge {

// As union_boundary(), but without the faces of gaps that are narrower than `gap`. It loads the input itself,
// and may renumber its vertices and drop collapsed triangles.
UnionBoundary boundary_without_gaps(UnionInput& input, double gap, UnionSearches& searches, Workers& workers);

}  // namespace meshgauge
