#include "algorithms/distance/surface_distance.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_EMIT(CountCells);
MG_REDUCE(SpreadOverTiles<ProbePoints<VertexPoints>>);
MG_REDUCE(SpreadOverTiles<ProbePoints<CellPoints>>);
MG_REDUCE(MergeTotals<DistanceSums>);
MG_REDUCE(SumUnorientedHashes);
MG_EMIT(Select<FacesAway>);
MG_REDUCE_SLOW(ConfirmOpposed);
MG_REDUCE(MergeTotals<OpposedWeight>);

}  // namespace meshgauge::gpu
