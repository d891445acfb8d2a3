#include "algorithms/solid/intersections.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_VERTEX_SUMS(VertexNormalRule<PackedView, NormalWeight::kUniform>);
MG_FOR_EACH(CountStarTurns);
MG_FOR_EACH(MarkOpenStars);

MG_FOR_EACH(BoxTriangles);
MG_EMIT(FindHubRuns);
MG_REDUCE_SLOW(FindIntersectingPairs<false>);
MG_REDUCE_SLOW(FindIntersectingPairs<true>);
MG_REDUCE(MergeTotals<PairTotal>);
MG_REDUCE(SumIntersectingAreas);

}  // namespace meshgauge::gpu
