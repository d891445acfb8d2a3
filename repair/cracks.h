#pragma once

#include "cpu/executor.h"
#include "repair/halfedge_mesh.h"

namespace meshgauge {

// CAD programs mesh each face by itself, and may leave hairlines between them. A lid on each such patch would
// be absurd. This gives the gap that closes them, or 0 unless they make up much of the rims. Needs the twins.
double gap_for_cracks(const HalfedgeMesh& mesh, cpu::Executor& executor);

}  // namespace meshgauge
