// The steps that `solid` takes too, carried out on a draft. Each leaves it compact.
#pragma once

#include "cpu/executor.h"
#include "repair/halfedge_mesh.h"
#include "repair/repair.h"

namespace meshgauge {

// Seams, copies and flipped patches. Equal positions must have equal numbers.
void apply_solid_cleanup(HalfedgeMesh& mesh, cpu::Executor& executor, const RepairOptions& options,
                         double gap, Changes& changes);

// Splits each polygon that repeats another as that one is split, so that its triangles are copies too. With
// `all_or_none`, only if every polygon has a copy. The draft must still have the input's triangles.
void split_copies_alike(HalfedgeMesh& mesh, std::span<const uint8_t> continues_face, bool all_or_none);

}  // namespace meshgauge
