#pragma once

#include "algorithms/repair/halfedge_mesh.h"

namespace meshgauge {

// The edited triangles, with the attributes, names and polygons of the mesh that they came from, and in its
// order. `original` needs no positions and no triangles.
HostMesh with_attributes(HalfedgeMesh edited, HostMesh original);

}  // namespace meshgauge
