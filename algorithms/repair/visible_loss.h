#pragma once

#include "mesh/mesh.h"

namespace meshgauge {

// From a point of a surface toward a viewer.
struct LineOfSight {
  Vec3 from;
  Vec3 direction;
};

// The surface whose front could be seen from outside, but is now gone, covered or turned over.
struct LostSight {
  double share = 0;                // Of the area.
  double share_of_visible = 0;     // Of the area that could be seen.
  std::vector<LineOfSight> lines;  // The samples that showed it.
};

// It is estimated from a few thousand points, which differ for each `draw`. Both must be triangulated.
LostSight find_lost_sight(const HostMesh& before, const HostMesh& after, unsigned threads, uint64_t draw = 0);

}  // namespace meshgauge
