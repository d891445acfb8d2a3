#pragma once

#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

// Which shell a triangle belongs to.
struct ShellLabel {
  uint32_t shell = kNone;
  bool is_sheet = false;
};

// Sets the twins, within each shell. A sheet is cut where it is folded flat, since no body fits behind that.
// `labels` is by source.
void join_twins(HalfedgeMesh& mesh, std::span<const ShellLabel> labels, cpu::Executor& executor);

}  // namespace meshgauge
