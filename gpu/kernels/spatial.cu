#include "gpu/launchers.cuh"
#include "mesh/spatial/bvh_build.h"

namespace meshgauge::gpu {

MG_FOR_EACH(WriteMortonCodes);
MG_FOR_EACH(PlaceFacets<BoxRun>);
MG_FOR_EACH(PlaceFacets<FacetRun>);
MG_FOR_EACH(MergeRunPairs<BoxRun>);
MG_FOR_EACH(MergeRunPairs<FacetRun>);
MG_FOR_EACH(BuildNodes<BoxRun>);
MG_FOR_EACH(BuildNodes<FacetRun>);
MG_EMIT(StartOrientedBoxes);
MG_FOR_EACH(FillOrientedBoxes);

}  // namespace meshgauge::gpu
