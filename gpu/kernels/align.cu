#include "algorithms/align/executor_probe.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_REDUCE(SumMonomials);
MG_REDUCE(MergeTotals<MonomialSums>);
MG_FOR_EACH(PickTriangles);
MG_FOR_EACH(FindNearestPoints);
MG_FOR_EACH(MovePositions);

}  // namespace meshgauge::gpu
