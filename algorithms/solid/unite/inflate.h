#pragma once

#include "algorithms/solid/unite/union_boundary.h"

namespace meshgauge {

// Moves the smooth patches that these triangles lie in outward by about `distance`, a power of two. Faces
// that were all but flush against each other then overlap by more than rounding.
void inflate_patches(UnionInput& mesh, std::span<const uint32_t> triangles, double distance,
                     Workers& workers);

}  // namespace meshgauge
