#include "algorithms/points/surface_sampler.h"
#include "algorithms/points/surface_voxels.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_REDUCE(FindCreases);
MG_EMIT(AccumulateShares<FindCreases>);
MG_FOR_EACH(DrawEdgeSamples);

MG_FOR_EACH(PlaceBesideSamples);
MG_FOR_EACH(MarkOuterSamples);
MG_FOR_EACH(GatherOuterSamples);

MG_FOR_EACH(MarkTouchedCells);

}  // namespace meshgauge::gpu
