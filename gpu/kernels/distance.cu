#define MG_NO_MULTI_MESH
#include "algorithms/distance/surface_distance.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(HashEdges);
MG_FOR_EACH(LinkSameEdges);

MG_EMIT(CountCells);
MG_REDUCE(SpreadOverTiles<ProbePoints<VertexPoints>>);
MG_REDUCE(SpreadOverTiles<ProbePoints<CellPoints>>);
MG_REDUCE(MergeTotals<DistanceSums>);
MG_REDUCE(SumUnorientedHashes);
MG_EMIT(Select<FacesAway>);
MG_REDUCE_SLOW(ConfirmOpposed);
MG_REDUCE(MergeTotals<OpposedWeight>);
MG_REDUCE(SpreadOverTiles<BoundPieces>);
MG_REDUCE(MergeTotals<RoundTotal>);
MG_EMIT(SplitOpenPieces);

}  // namespace meshgauge::gpu
