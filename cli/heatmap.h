#pragma once

#include "algorithms/distance/comparison.h"
#include "io/bytes/piece_file.h"

namespace meshgauge::cli {

// The first mesh as a PLY, with its vertices coloured by their distance from the second. It takes the mesh.
void write_heatmap(PieceFile& out, Comparison& result);

}  // namespace meshgauge::cli
