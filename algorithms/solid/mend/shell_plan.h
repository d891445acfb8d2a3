// Joins patches into shells, and decides for each open one whether it is a body with holes or a sheet.
#pragma once

#include "algorithms/solid/mend/excerpt.h"
#include "algorithms/solid/mend/sight.h"

namespace meshgauge {

// The places and sizes of its holes are in the coordinates of the frame.
ShellPlan plan_shells(std::span<const SurfaceTotal> patches, Excerpt& irregular,
                      const SurfaceSearches& searches);

}  // namespace meshgauge
