// The triangles that twins join, and the steps that treat each such shell as a whole.
#pragma once

#include "core/cpu/executor.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

struct Shell {
  Box box;
  double area = 0;
  double volume = 0;  // Signed, about the centre of the box.
  bool is_open = false;
};

struct ShellList {
  std::vector<uint32_t> numbers;  // By triangle. kNone for one that was dropped.
  std::vector<Shell> shells;
};

ShellList list_shells(const HalfedgeMesh& mesh);

// A sheet encloses nothing, so filling its boundary only covers it twice. This removes such fills, which are
// among the triangles from `first_fill` on. With `may_drop`, and if the bodies have more area, it also
// removes the sheets and returns their number. `left_over` is the result of find_twins().
uint64_t clear_sheets(HalfedgeMesh& mesh, size_t first_fill, std::span<const uint32_t> left_over,
                      bool may_drop);

// Cavities of that size go too, and the largest body never does. Returns the number of shells.
uint64_t drop_small_bodies(HalfedgeMesh& mesh, double share);

// Returns the number of triangles that were flipped, and leaves the twins invalid.
uint64_t orient_shells_outward(HalfedgeMesh& mesh, cpu::Executor& executor);

}  // namespace meshgauge
