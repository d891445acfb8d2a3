#include "algorithms/solid/hull/hull_candidates.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(MarkSurfaceVertices);
MG_REDUCE(FindExtremes);
MG_REDUCE(MergeTotals<Extremes>);
MG_EMIT(Select<MayBeOnHull>);
MG_FOR_EACH(GatherPositions);

}  // namespace meshgauge::gpu
