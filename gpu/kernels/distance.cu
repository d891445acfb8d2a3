#include "analysis/surface_distance.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(WriteMortonCodes);
MG_FOR_EACH(PlaceFacets);
MG_FOR_EACH(MergeRunPairs);
MG_FOR_EACH(BuildNodes);
MG_EMIT(StartOrientedBoxes);
MG_FOR_EACH(FillOrientedBoxes);

MG_FOR_EACH(HashEdges);
MG_FOR_EACH(LinkSameEdges);

MG_FOR_EACH(MarkUsedVertices);
MG_EMIT(CountCells);
MG_REDUCE(Spread<ProbePoints<VertexPoints>>);
MG_REDUCE(Spread<ProbePoints<CellPoints>>);
MG_REDUCE(MergeTotals<DistanceSums>);
MG_REDUCE(Spread<BoundPieces>);
MG_REDUCE(MergeTotals<RoundTotal>);
MG_EMIT(SplitOpenPieces);

}  // namespace meshgauge::gpu
