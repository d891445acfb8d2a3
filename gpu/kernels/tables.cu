#include "algorithms/tables/fields.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(WriteTriangleField);
MG_FOR_EACH(CopyField<Vec3>);
MG_FOR_EACH(CopyField<double>);
MG_FOR_EACH(CopyField<uint32_t>);
MG_EMIT(VisitFaces);
MG_FOR_EACH(NumberComponents);
MG_EMIT(NumberComponents);
MG_FOR_EACH(WriteComponents);

MG_VERTEX_SUMS(VertexScalarRule);
MG_FOR_EACH(ReducePieces<MergeTotals<Series>>);
MG_VERTEX_SUMS(VertexNormalRule<PackedView, NormalWeight::kAngle>);

MG_FOR_EACH(MarkEdgeDefects);
MG_FOR_EACH(MarkTriangleDefects);
MG_FOR_EACH(MarkVertexDefects);

MG_REDUCE(SumWeights);
MG_EMIT(AccumulateShares<SumWeights>);
MG_FOR_EACH(ShareTable);
MG_FOR_EACH(DrawSamples);

}  // namespace meshgauge::gpu
