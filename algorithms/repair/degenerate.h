#pragma once

#include "mesh/halfedge_mesh.h"

namespace meshgauge {

bool has_zero_area_triangles(const HalfedgeMesh& mesh);

// Takes out the triangles whose corners lie on a line. The one across the longest edge is split at the middle
// corner instead, so the surface stays closed and keeps its shape. Needs the twins, and returns how many
// went.
uint64_t drop_zero_area_triangles(HalfedgeMesh& mesh);

}  // namespace meshgauge
