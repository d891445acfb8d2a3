// Decides which triangles are neighbours where more than two share an edge.
#pragma once

#include "mesh/halfedge_mesh.h"

namespace meshgauge {

// One of the half-edges on such an edge.
struct RadialFace {
  uint32_t corner;
  uint32_t group;  // Its patch or its shell.
  double group_area = 0;
  double degrees = 0;  // These two are filled in.
  bool opens = false;  // The solid lies at the angles after it.
};

// Joins each to the next one of its own group across the solid, so a group that closes by itself stays as it
// is.
void join_within_groups(HalfedgeMesh& mesh, std::vector<RadialFace>& faces);

// Then joins the rest. The smallest groups are left over: those are the fins and the inner walls.
void join_across_groups(HalfedgeMesh& mesh, std::vector<RadialFace>& faces);

}  // namespace meshgauge
