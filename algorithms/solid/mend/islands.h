// Holes with more than one boundary loop.
#pragma once

#include "algorithms/solid/mend/boundary_loops.h"

namespace meshgauge {

// The loops that one fill closes: an outer one, and then its islands.
using Hole = std::vector<BoundaryLoop>;

// Two loops belong to one hole if a band between them is smaller than a cap on each, and doesn't just cover
// the existing surface.
std::vector<Hole> group_boundary_loops(const HalfedgeMesh& mesh, std::vector<BoundaryLoop> loops);

// One polygon, which runs out to each island and around it.
Loop outline_of(const HalfedgeMesh& mesh, const Hole& hole);

}  // namespace meshgauge
