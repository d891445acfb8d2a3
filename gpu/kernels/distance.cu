#include "analysis/surface_distance.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(WriteMortonCodes);
MG_FOR_EACH(PlaceFacets);
MG_FOR_EACH(MergeBoxPairs);
MG_FOR_EACH(BuildNodes);

MG_FOR_EACH(MarkUsedVertices);
MG_REDUCE(ProbeVertices);
MG_REDUCE(MergeTotals<Witness>);
MG_EMIT(CountCells);
MG_REDUCE(ProbeCells);
MG_REDUCE(MergeTotals<DistanceSums>);
MG_REDUCE(BoundPieces);
MG_REDUCE(MergeTotals<RoundTotal>);
MG_EMIT(SplitOpenPieces);

}  // namespace meshgauge::gpu
