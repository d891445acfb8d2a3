#pragma once

#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

// CAD programs mesh each face by itself, and may leave hairline cracks between them. Filling the outline of
// each such patch as a hole would be wrong. This returns the gap that closes the cracks, or 0 unless they
// make up much of the boundary. Needs the twins.
double gap_for_cracks(const HalfedgeMesh& mesh, cpu::Executor& executor);

}  // namespace meshgauge
