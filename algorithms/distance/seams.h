// Closes the seams that T-junctions leave, where one edge runs along several shorter ones.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "core/geometry/triangle.h"

namespace meshgauge {

// A facet's edge, or what is left of it, that nothing on its other side has been found for.
struct UnmatchedEdge {
  Vec3 from;
  Vec3 to;
  uint32_t half_edge;
};

struct ZippedSeams {
  std::vector<UnmatchedEdge> rest;
  std::vector<std::pair<uint32_t, uint32_t>> joints;  // The half-edges that were zipped together.
  double widest_crack = 0;                            // No point of a seam is farther from a facet.
};

// Wherever two edges leave a point together, with their facets on opposite sides, the shorter one cancels as
// much of the longer. Sides are judged as seen along `normal`, or in space if that is zero.
ZippedSeams zip_seams(std::span<const Facet> facets, std::vector<UnmatchedEdge> edges, Vec3 normal,
                      double tolerance);

}  // namespace meshgauge
