#include "algorithms/solid/solid.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(MarkIntersectingShells);
MG_FOR_EACH(SpreadOutward);
MG_REDUCE(SumOutwardMoments);

MG_REDUCE(SumSurfaceMoments);
MG_REDUCE(BoundAlongAxes);
MG_REDUCE(SumCastingCost);
MG_REDUCE(MergeTotals<CastingCost>);
MG_FOR_EACH(ListCrossings);
MG_FOR_EACH(CopyCrossings);
MG_FOR_EACH(SortAlongRays);
MG_REDUCE(IntegrateOverlaps);
MG_REDUCE(MergeTotals<Correction>);

MG_FOR_EACH(PlaceDipoles);
MG_FOR_EACH(MergeRunPairs<Dipole>);
MG_REDUCE_SLOW(ProbeSides);
MG_REDUCE_SLOW(ProbeCost);
MG_REDUCE_SLOW(IntegrateNearHoles);

}  // namespace meshgauge::gpu
