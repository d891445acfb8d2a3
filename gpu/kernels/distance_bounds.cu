#include "algorithms/distance/surface_distance.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(HashEdges);
MG_FOR_EACH(LinkSameEdges);
MG_REDUCE(SpreadOverTiles<BoundPieces>);
MG_REDUCE(MergeTotals<RoundTotal>);
MG_EMIT(SplitOpenPieces);

}  // namespace meshgauge::gpu
