#pragma once

#include "cli/cad/part_mesh.h"

namespace meshgauge::cad {

// By about what share the volume of a meshed solid differs from that of its exact faces. `mesh` is what
// stitch() has made of it. This takes far less time than integrating over those faces.
double volume_error_of(const TopoDS_Shape& solid, const PartMesh& mesh);

}  // namespace meshgauge::cad
