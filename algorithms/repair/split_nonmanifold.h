#pragma once

#include <optional>

#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

struct Parting {
  std::optional<double> distance;  // By default well beyond the default --gap.
  uint64_t attempt = 0;            // Later ones try other directions.
};

// Splits non-manifold vertices and edges as the twins dictate: each fan gets a vertex of its own, and each
// pair of twins an edge. A new vertex is moved a little into its fan, so that welding can't undo the split.
// Returns the number of new vertices.
uint64_t split_nonmanifold(HalfedgeMesh& mesh, cpu::Executor& executor, const Parting& parting = {});

}  // namespace meshgauge
