// Boundary loops: the outlines of the holes.
#pragma once

#include "mesh/halfedge_mesh.h"
#include "mesh/polygon.h"

namespace meshgauge {

// A loop passes no vertex twice, and is wound as its fill must be.
struct BoundaryLoop {
  Loop vertices;
  std::vector<uint32_t> half_edges;  // The one that runs back from vertex i + 1 to vertex i.
  uint32_t shell = 0;
  Box box;
  Vec3 center{};
  Vec3 normal{};
  double area = 0;  // As it is seen along the normal.
  double length = 0;
  double height = 0;  // How far it strays from its plane.
};

// No loop leaves its shell. `shells` is by triangle.
std::vector<BoundaryLoop> trace_boundary_loops(const HalfedgeMesh& mesh,
                                               std::span<const uint32_t> open_corners,
                                               std::span<const uint32_t> shells);

}  // namespace meshgauge
