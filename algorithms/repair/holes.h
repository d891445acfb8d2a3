#pragma once

#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

// Fills the holes that have at most so many edges, and keeps the twins right. Returns a triangle of each
// fill.
std::vector<uint32_t> fill_holes(HalfedgeMesh& mesh, cpu::Executor& executor, uint64_t max_edges);

}  // namespace meshgauge
