#pragma once

#include "algorithms/solid/mend/excerpt.h"

namespace meshgauge {

// CAD programs mesh each face by itself, and may leave hairline cracks between them. Filling the outline of
// each such patch as a hole would be wrong. This returns the gap that closes the cracks, or 0 unless they
// make up much of the open edges. It is also 0 unless it is well above `closed_gap`.
double gap_for_cracks(const Excerpt& irregular, double closed_gap, double diagonal);

}  // namespace meshgauge
