#include "algorithms/solid/unite/executor_searches.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_REDUCE_SLOW(CastWindingRays);
MG_FOR_EACH(IgnoreTotal<CastWindingRays>);
MG_FOR_EACH(FindFirstOfPatches);

}  // namespace meshgauge::gpu
