// Decides which triangles are neighbours, also where more than two share an edge.
#pragma once

#include <functional>

#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

// Calls visit(half-edges) once for each edge.
void for_each_edge(const HalfedgeMesh& mesh, cpu::Executor& executor,
                   const std::function<void(std::span<const uint32_t> corners)>& visit);

// Sets the twins of a compact mesh. Returns the triangles that found no twin at an edge that they share with
// others. With `cuts_misoriented`, two neighbours that are wound inconsistently stay apart too, which is the
// only cure for a non-orientable surface.
std::vector<uint32_t> find_twins(HalfedgeMesh& mesh, cpu::Executor& executor, bool cuts_misoriented);

}  // namespace meshgauge
