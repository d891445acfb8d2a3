// Carries a mesh's channels, names and polygons through changes to its triangles and vertices.
#pragma once

#include "mesh/halfedge_mesh.h"

namespace meshgauge {

// The edited triangles, with the attributes, names and polygons of the mesh that they came from, and in its
// order. `original` needs no positions and no triangles.
HostMesh with_attributes(HalfedgeMesh edited, HostMesh original);

// Drops the other vertices, with the values that are numbered as they are. No triangle may use one.
void drop_vertices(HostMesh& mesh, const std::vector<bool>& is_kept);
void drop_unused_vertices(HostMesh& mesh);

}  // namespace meshgauge
