#include "algorithms/solid/mend/mended.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_REDUCE_SLOW(FindFirstHits);
MG_FOR_EACH(IgnoreTotal<FindFirstHits>);

MG_FOR_EACH(LabelShells);
MG_EMIT(ListNestingProbes);
MG_REDUCE_SLOW(ProbeSurroundings);
MG_FOR_EACH(IgnoreTotal<ProbeSurroundings>);
MG_FOR_EACH(ApplyShellSigns);
MG_REDUCE(SumExposedAreas);

}  // namespace meshgauge::gpu
