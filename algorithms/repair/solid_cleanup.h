// The clean-up steps that `solid` takes too, applied to a HalfedgeMesh. Each leaves it compact.
#pragma once

#include "algorithms/repair/repair.h"
#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

// Seams, copies and flipped patches. Equal positions must have equal numbers.
void apply_solid_cleanup(HalfedgeMesh& mesh, cpu::Executor& executor, const RepairOptions& options,
                         double gap, Changes& changes);

// Triangulates each duplicate polygon like its original, so that its triangles are duplicates too. With
// `all_or_none`, it does so only if every polygon has a duplicate. The mesh must still have the input's
// triangles.
void split_copies_alike(HalfedgeMesh& mesh, std::span<const uint8_t> continues_face, bool all_or_none);

}  // namespace meshgauge
