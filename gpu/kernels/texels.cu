#include "algorithms/measure/uv_layout.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_REDUCE(MeasureTexelDensity);
MG_FOR_EACH(MeasureTexelDensity);
MG_REDUCE(KeyUvEdges);
MG_REDUCE(JoinCharts);
MG_FOR_EACH(RasterizeUvs);
MG_REDUCE(SumCoverage);
MG_REDUCE(MergeTotals<CoverageTotal>);

}  // namespace meshgauge::gpu
