#include "gpu/launchers.cuh"
#include "solid/overhang.h"
#include "solid/thickness.h"

namespace meshgauge::gpu {

MG_FOR_EACH(KeySamplesByTriangle);
MG_REDUCE_SLOW(MeasureThickness);

MG_REDUCE(FindHeights);
MG_REDUCE_SLOW(MeasureOverhang);
MG_REDUCE(MergeTotals<OverhangTotal>);

}  // namespace meshgauge::gpu
