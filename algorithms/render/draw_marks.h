// Draws defects over a view, wide enough to be seen however small they are, and dashed where they are hidden.
#pragma once

#include <span>

#include "algorithms/render/canvas.h"
#include "algorithms/render/fragments.h"

namespace meshgauge {

// The camera is in the mesh's own coordinates. `size` is that of the picture's text.
void draw_marks(std::span<const Marks> marks, const Camera& camera, const GBuffer& grid, double size,
                CoverageMask& mask);

// Around a place that is too small to catch the eye.
void draw_ring(Vec3 place, double size, Rgb colour, bool is_dashed, CoverageMask& mask);

// For a place on the surface, in pixels: whether all the pixels around it show something nearer.
bool is_hidden(Vec3 place, const GBuffer& grid);

}  // namespace meshgauge
