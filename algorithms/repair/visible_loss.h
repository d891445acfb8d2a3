#pragma once

#include "mesh/mesh.h"

namespace meshgauge {

// The share of a mesh's area whose front could be seen from outside, but is gone, covered or turned over in
// `after`. It is estimated from a few thousand points. Both must be triangulated.
double visible_area_lost(const HostMesh& before, const HostMesh& after, unsigned threads);

}  // namespace meshgauge
