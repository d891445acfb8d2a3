// Walls enclose a solid, but no fill closes them, so thickening alone would leave that solid hollow. A core
// is one more body, which fills it from within.
#pragma once

#include "algorithms/solid/mend/mending.h"
#include "core/cpu/executor.h"

namespace meshgauge {

struct WallCore {
  HostMesh mesh;             // Positions and triangles. Empty if the walls enclose next to nothing.
  double missed_volume = 0;  // What they enclose, but it doesn't fill.
};

// It lies behind the walls' fronts by less than `thickness`, so it overlaps their thin bodies, and shows only
// through their holes.
WallCore core_of_walls(std::span<const Vec3> positions, const Mending& mending, double thickness,
                       cpu::Executor& executor);

}  // namespace meshgauge
