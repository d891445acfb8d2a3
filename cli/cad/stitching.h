#pragma once

#include "cli/cad/part_mesh.h"

namespace meshgauge::cad {

// Joins the triangulations of a meshed body's faces by its topology, so that bodies that only touch stay
// apart, and finds the faces that leave a gap wider than the tolerance and the body's own.
PartMesh stitch(const TopoDS_Shape& body, const FaceStyles& styles, double tolerance);

}  // namespace meshgauge::cad
