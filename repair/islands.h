// Holes with more than one rim.
#pragma once

#include "repair/boundary_loops.h"

namespace meshgauge {

// The rims that one fill closes: an outer one, and then its islands.
using Hole = std::vector<BoundaryLoop>;

// Two rims belong together if a band between them is smaller than a lid on each, and doesn't just cover the
// surface that is there.
std::vector<Hole> group_boundary_loops(const HalfedgeMesh& mesh, std::vector<BoundaryLoop> loops);

// One polygon, which runs out to each island and around it.
Loop outline_of(const HalfedgeMesh& mesh, const Hole& hole);

}  // namespace meshgauge
