#pragma once

#include <functional>

#include "core/cpu/executor.h"
#include "mesh/spatial/bvh_build.h"
#include "mesh/spatial/mesh_bvh.h"

namespace meshgauge {

// Finds the boxes that overlap a box, on the host. They must lie within the unit ball.
class BoxIndex {
 public:
  explicit BoxIndex(std::span<const Box> boxes);

  // Calls visit(number) until that returns false.
  void for_each_overlapping(const Box& box, const std::function<bool(uint32_t)>& visit) const;

 private:
  std::span<const Box> boxes_;
  std::optional<BuiltBvh<cpu::Executor>> bvh_;  // None for a few.
};

}  // namespace meshgauge
