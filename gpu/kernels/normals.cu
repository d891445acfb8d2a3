#include "analysis/normal_checks.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(LinkCorners<PackedView>);

MG_VERTEX_SUMS(VertexNormalRule<PackedView, NormalWeight::kArea>);
MG_REDUCE(MergeTotals<VertexSumCounts>);
MG_EMIT(ListHubCorners<PackedView>);

MG_FOR_EACH(ReducePieces<MergeTotals<NormalSum>>);

MG_REDUCE(CompareNormals<PackedView>);
MG_REDUCE(MergeTotals<DeviationTotal>);
MG_REDUCE(CheckStoredNormals);
MG_REDUCE(MergeTotals<StoredNormalCounts>);
MG_REDUCE(CountOpposedCorners);

}  // namespace meshgauge::gpu
