#include "gpu/launchers.cuh"
#include "spatial/bvh_build.h"

namespace meshgauge::gpu {

MG_FOR_EACH(WriteMortonCodes);
MG_FOR_EACH(PlaceFacets);
MG_FOR_EACH(MergeRunPairs<FacetRun>);
MG_FOR_EACH(BuildNodes);
MG_EMIT(StartOrientedBoxes);
MG_FOR_EACH(FillOrientedBoxes);

}  // namespace meshgauge::gpu
