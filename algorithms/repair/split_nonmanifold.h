#pragma once

#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

// Splits non-manifold vertices and edges as the twins dictate: each fan gets a vertex of its own, and each
// pair of twins an edge. A new vertex is moved a little into its fan, so that welding can't undo the split.
// Returns the number of new vertices.
uint64_t split_nonmanifold(HalfedgeMesh& mesh, cpu::Executor& executor);

}  // namespace meshgauge
