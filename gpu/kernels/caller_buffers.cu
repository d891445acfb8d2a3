// The kernels of the library's interface. The command line doesn't link these.
#define MG_NO_MULTI_MESH
#include "algorithms/measure/section_list.h"
#include "gpu/launchers.cuh"
#include "mesh/caller_buffers.h"

namespace meshgauge::gpu {

MG_REDUCE(HashArrays);
MG_FOR_EACH(WriteAreas<FloatView, float*>);
MG_FOR_EACH(WriteAreas<StridedView, StridedRows>);
MG_FOR_EACH(WriteTriangleNormals);
MG_VERTEX_SUMS(VertexNormalRule<StridedView, NormalWeight::kArea, StridedRows>);
MG_VERTEX_SUMS(VertexNormalRule<StridedView, NormalWeight::kAngle, StridedRows>);
MG_VERTEX_SUMS(VertexNormalRule<StridedView, NormalWeight::kUniform, StridedRows>);

MG_REDUCE(BoundVertices<StridedView>);
MG_REDUCE(BoundFacets<StridedView>);
MG_REDUCE(SquaredDistancesFrom<StridedView>);
MG_REDUCE(SumAreas<StridedView>);
MG_FOR_EACH(RecordAreas<StridedView>);
MG_REDUCE(SumMoments<StridedView>);
MG_FOR_EACH(CrossWindingGrid<StridedView>);
MG_REDUCE(MeasureQuality<StridedView>);
MG_FOR_EACH(RecordQuality<StridedView>);
MG_FOR_EACH(HashVertices<StridedView>);
MG_REDUCE(SumTriangleHashes<StridedView>);

MG_FOR_EACH(LinkCorners<StridedView>);
MG_VERTEX_SUMS(VertexNormalRule<StridedView, NormalWeight::kArea>);
MG_EMIT(ListHubCorners<StridedView>);
MG_REDUCE(CompareNormals<StridedView>);

MG_REDUCE(VisitRegularEdges<StridedView>);
MG_EMIT(ListHalfEdges<StridedView>);
MG_REDUCE(VisitListedEdges<StridedView>);
MG_REDUCE(JoinTriangleVertices<StridedView>);
MG_FOR_EACH(JoinFans<StridedView>);
MG_REDUCE(CountFans<StridedView>);
MG_REDUCE(InsertItems<SamePosition<StridedView>>);
MG_REDUCE(InsertItems<SameVertices<StridedView>>);

}  // namespace meshgauge::gpu
