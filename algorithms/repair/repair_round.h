#pragma once

#include "algorithms/repair/repair.h"
#include "core/cpu/executor.h"

namespace meshgauge {

struct RepairRoundResult {
  HostMesh mesh;
  bool may_leave_work = false;  // Whether mending the result could find anything.
};

// Edits the mesh as `mending` says, and adds to `facts`.
RepairRoundResult repair_once(HostMesh mesh, const Mending& mending, const RepairOptions& options,
                              cpu::Executor& executor, RepairFacts& facts);

}  // namespace meshgauge
