#pragma once

#include "mesh/bounds.h"

namespace meshgauge {

// Surface::surface_box() for a mesh on the host. That of a cloud is the box of its points.
inline Box surface_box_of(const HostMesh& mesh) {
  FacetBounds bounds;
  const BoundFacets<PackedView> bound{view_of(mesh)};
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) bound(triangle, bounds);
  for (size_t point = 0; mesh.triangles.empty() && point < mesh.positions.size(); ++point)
    bounds.of_all.add(mesh.positions[point]);
  return bounds.of_surface();
}

}  // namespace meshgauge
