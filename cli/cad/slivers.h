// Closes the thin gaps that are left where a face's edges cross within their own tolerance.
#pragma once

#include <span>

#include "cli/cad/part_mesh.h"

namespace meshgauge::cad {

using Index = std::uint32_t;
using Segment = std::pair<Index, Index>;  // The lesser end comes first.

inline Segment segment(Index a, Index b) { return {std::min(a, b), std::max(a, b)}; }

// Fills each loop of the `open` segments, which are in order, unless that takes a triangle wider than
// `width`.
void fill_slivers(std::span<const Segment> open, double width, PartMesh& mesh);

}  // namespace meshgauge::cad
