#pragma once

#include "algorithms/align/alignment.h"
#include "algorithms/align/probed_surface.h"

namespace meshgauge {

// Moves `second` onto `first`, from any pose. Percentages are of the first.
Alignment align(ProbedSurface& first, ProbedSurface& second, const AlignRequest& request);

}  // namespace meshgauge
