// Triangulates holes again where their fills intersect the surface.
#pragma once

#include "algorithms/solid/mend/excerpt.h"
#include "algorithms/solid/mend/sight.h"

namespace meshgauge {

// Returns for each hole the worst way in which its fill still intersects anything, as in flaws.h. All are 0
// if the surface passes through itself anyway.
std::vector<uint32_t> uncross_fills(std::span<FilledHole* const> holes, const Excerpt& excerpt,
                                    const HoleFiller& filler, const SurfaceSearches& searches);

}  // namespace meshgauge
