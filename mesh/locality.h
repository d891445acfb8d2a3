#pragma once

#include "mesh/view.h"

namespace meshgauge {

// A mesh that spills is measured at a useful speed only if triangles that follow each other have vertices
// that do too. Throws for one whose numbering is so scattered that nearly each corner would be read from the
// disk. The arrays must be on the host.
void refuse_if_too_scattered_to_spill(const PackedView& mesh);

}  // namespace meshgauge
