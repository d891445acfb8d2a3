// The triangles that twins join, and the steps that treat each such shell as a whole.
#pragma once

#include "cpu/executor.h"
#include "repair/halfedge_mesh.h"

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

// Sheets enclose nothing, so filling their rims only covers them twice. This takes back such fills: those
// from `first_fill` on. If it `may_drop`, and the bodies have more area, the sheets go too, and their number
// is returned. `left_over` is what find_twins() gave.
uint64_t clear_sheets(HalfedgeMesh& mesh, size_t first_fill, std::span<const uint32_t> left_over,
                      bool may_drop);

// Cavities of that size go too, and the largest body never does. Returns the number of shells.
uint64_t drop_small_bodies(HalfedgeMesh& mesh, double share);

// Returns the number of triangles that were turned, and leaves the twins invalid.
uint64_t orient_shells_outward(HalfedgeMesh& mesh, cpu::Executor& executor);

}  // namespace meshgauge
