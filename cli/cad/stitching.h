#pragma once

#include "cli/cad/part_mesh.h"

namespace meshgauge::cad {

// Joins the triangulations of a meshed body's faces by its topology, so that bodies that only touch stay
// apart, and finds the faces that leave a gap.
PartMesh stitch(const TopoDS_Shape& body, const FaceStyles& styles);

}  // namespace meshgauge::cad
