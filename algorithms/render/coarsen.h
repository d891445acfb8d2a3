// A mesh that is small enough for a web page, and looks like a larger one.
#pragma once

#include <span>

#include "mesh/mesh.h"

namespace meshgauge {

inline bool needs_coarsening(const HostMesh& mesh, size_t max_triangles) {
  return (mesh.triangles.empty() ? mesh.positions.size() : mesh.triangles.size()) > max_triangles;
}

// Simplifies by vertex clustering: vertices that share a cell of a grid become one. Those nearest to each of
// the `places` stay as they are, so that a small defect can still be inspected. A cloud is thinned the same
// way. Unused vertices are always dropped.
HostMesh cluster_vertices(const HostMesh& mesh, std::span<const Vec3> places, size_t max_triangles);

}  // namespace meshgauge
