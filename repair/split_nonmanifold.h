#pragma once

#include "cpu/executor.h"
#include "repair/halfedge_mesh.h"

namespace meshgauge {

// Makes the vertices and edges say what the twins say: each fan gets a vertex of its own, and each pair of
// twins an edge. A new vertex draws back a little into its fan, so that welding can't undo this. Returns how
// many there are.
uint64_t split_nonmanifold(HalfedgeMesh& mesh, cpu::Executor& executor);

}  // namespace meshgauge
