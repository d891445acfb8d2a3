#pragma once

#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

struct SheetFace {
  uint32_t triangle;
  double clearance;     // To the nearest back face behind it.
  FaceProvenance back;  // For the reversed triangle.
};

struct Thickening {
  double thickness;
  double diagonal;
  bool avoids_crossings;  // Then it is thinner wherever it would pass through something.
};

// Gives sheets a thin body behind their fronts, which stay where they are. Their twins must be set, and those
// of the new triangles are not.
void thicken(HalfedgeMesh& mesh, std::span<const SheetFace> faces, const Thickening& how,
             cpu::Executor& executor);

}  // namespace meshgauge
