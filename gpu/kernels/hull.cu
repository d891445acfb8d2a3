#include "gpu/launchers.cuh"
#include "solid/hull/hull_candidates.h"

namespace meshgauge::gpu {

MG_FOR_EACH(MarkSurfaceVertices);
MG_REDUCE(FindExtremes);
MG_REDUCE(MergeTotals<Extremes>);
MG_EMIT(Select<MayBeOnHull>);
MG_FOR_EACH(GatherPositions);

}  // namespace meshgauge::gpu
