// Chooses the plane that cuts a piece in two.
//
// Two points of its surface conflict if the segment between them strays from the solid, since they can't be
// in one convex part then. Sets of points are bits, so a plane is quick to try, and each of the best is
// judged by how many parts are left after cutting on greedily.
#pragma once

#include "algorithms/collision/distance_grid.h"
#include "algorithms/collision/stand_out.h"
#include "core/workers.h"

namespace meshgauge {

struct CutProblem {
  std::span<const Facet> facets;
  const ConvexHull& hull;
  const DistanceGrid& grid;
  StandOut stand_out;
  double depth;      // How far a segment may stray.
  double clearance;  // Between a face and a cut along it.
};

HalfSpace choose_cut(const CutProblem& problem, Workers& workers);

}  // namespace meshgauge
