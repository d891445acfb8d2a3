#include "gpu/launchers.cuh"
#include "mesh/caller_buffers.h"
#include "mesh/duplicates.h"
#include "mesh/surface/normals.h"
#include "mesh/surface/surface_or_cloud.h"
#include "mesh/units.h"
#include "mesh/used_vertices.h"

namespace meshgauge::gpu {

MG_FOR_EACH(NumberItems);
MG_EMIT(MergeTotals<Count>);
MG_EMIT(Select<StartsPiece>);
MG_EMIT(Select<IsMarked>);
MG_FOR_EACH(PointsAsTriangles);
MG_REDUCE(MergeTotals<Series>);
MG_REDUCE(FindFaults);
MG_FOR_EACH(PackArrays);
MG_EMIT(Select<IsFirstOfItsKind>);

MG_REDUCE(ScalePositions);
MG_FOR_EACH(MarkUsedVertices);
MG_REDUCE(BoundVertices<PackedView>);
MG_REDUCE(BoundFacets<PackedView>);
MG_REDUCE(BoundSampledFacets<PackedView>);
MG_REDUCE(MergeTotals<Box>);
MG_REDUCE(MergeTotals<FacetBounds>);
MG_REDUCE(SumAreas<PackedView>);
MG_REDUCE(MergeTotals<AreaTotal>);
MG_REDUCE(InsertItems<SamePosition<PackedView>>);
MG_REDUCE(InsertItems<SameVertices<PackedView>>);

MG_FOR_EACH(LinkCorners<PackedView>);
MG_VERTEX_SUMS(VertexNormalRule<PackedView, NormalWeight::kArea>);
MG_REDUCE(MergeTotals<VertexSumCounts>);
MG_EMIT(ListHubCorners<PackedView>);
MG_FOR_EACH(ReducePieces<MergeTotals<NormalSum>>);

MG_REDUCE(VisitRegularEdges<PackedView>);
MG_EMIT(ListHalfEdges<PackedView>);
MG_REDUCE(VisitListedEdges<PackedView>);
MG_REDUCE(MergeTotals<EdgeTotal>);
MG_REDUCE(SummarizeValences);

MG_REDUCE(JoinTriangleVertices<PackedView>);
MG_REDUCE(MergeTotals<JoinCounts>);
MG_FOR_EACH(KeyByShell);
MG_FOR_EACH(StartFans);
MG_FOR_EACH(JoinFans<PackedView>);
MG_REDUCE(CountFans<PackedView>);

}  // namespace meshgauge::gpu
