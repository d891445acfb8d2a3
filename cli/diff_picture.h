#pragma once

#include "algorithms/render/picture.h"
#include "app/backends/backend.h"
#include "app/backends/tasks/compare.h"

namespace meshgauge::cli {

// Each surface, coloured by its distance from the other, with a ring where that is greatest. `request` has
// the size of both together.
Picture draw_comparison(SurfaceHandle& a, SurfaceHandle& b, const Comparison& result, PictureRequest request,
                        Timeline& timeline);

}  // namespace meshgauge::cli
