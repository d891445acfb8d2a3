#include "algorithms/solid/overhang.h"
#include "algorithms/solid/thickness.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(KeySamplesByTriangle);
MG_REDUCE_SLOW(MeasureThickness);

MG_REDUCE(FindHeights);
MG_EMIT(ListProbePieces);
MG_REDUCE_SLOW(MeasureOverhang);
MG_REDUCE(MergeTotals<SupportTotal>);
MG_REDUCE(SumOverhangAreas);
MG_REDUCE(MergeTotals<OverhangTotal>);

}  // namespace meshgauge::gpu
