#include "analysis/parts.h"
#include "analysis/topology.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(NumberItems);
MG_EMIT(MergeTotals<Count>);
MG_EMIT(Select<StartsPiece>);

MG_REDUCE(VisitRegularEdges<PackedView>);
MG_EMIT(ListHalfEdges<PackedView>);
MG_REDUCE(VisitListedEdges<PackedView>);
MG_REDUCE(MergeTotals<EdgeTotal>);
MG_REDUCE(SummarizeValences);
MG_REDUCE(MergeTotals<Series>);

MG_REDUCE(JoinTriangleVertices<PackedView>);
MG_REDUCE(MergeTotals<JoinCounts>);
MG_FOR_EACH(StartFans);
MG_FOR_EACH(JoinFans<PackedView>);
MG_REDUCE(CountFans<PackedView>);
MG_REDUCE(CountBoundaryLoops);
MG_REDUCE(InsertItems<SamePosition<PackedView>>);
MG_REDUCE(InsertItems<SameVertices<PackedView>>);

MG_FOR_EACH(KeyByLabel);
MG_FOR_EACH(KeyByComponent);
MG_FOR_EACH(ReducePieces<SumParts>);
MG_FOR_EACH(ReducePieces<MergeTotals<PartTotal>>);

}  // namespace meshgauge::gpu
