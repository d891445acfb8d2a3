#include "algorithms/solid/mend/cleaned.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_EMIT(AddUpCounts);
MG_REDUCE(MergeTotals<Steps>);
MG_REDUCE(MergeTotals<Flaw>);
MG_REDUCE(FindDegenerateTriangles);
MG_REDUCE(FindNonmanifoldEdges);

MG_FOR_EACH(MarkBoundaryVertices);
MG_FOR_EACH(JoinNearVertices);
MG_REDUCE(FollowJoinedVertices);

MG_EMIT(Select<StartsOpenEdge>);
MG_FOR_EACH(KeyEdgeEnds);
MG_REDUCE_SLOW(FindTJunctions);
MG_REDUCE(SpreadTJunctions);
MG_FOR_EACH(SplitAtTJunctions);

MG_REDUCE(MarkCrowdedAndFoldedEdges);
MG_FOR_EACH(ApplyEdits);
MG_FOR_EACH(CountCopies);
MG_REDUCE(CountUncancelled);
MG_FOR_EACH(VisitDoubledEdges);
MG_REDUCE(DropCopies);
MG_REDUCE(MergeTotals<DroppedDuplicates>);

MG_FOR_EACH(JoinPatches);
MG_FOR_EACH(WeighPatchBorders);
MG_FOR_EACH(JoinSides);
MG_FOR_EACH(KeyBySidedSet);
MG_FOR_EACH(ReducePieces<SumAgreeingAreas>);
MG_REDUCE(FlipMinority);

MG_FOR_EACH(KeyByPatch);
MG_FOR_EACH(ReducePieces<SumPatches>);
MG_FOR_EACH(ReducePieces<MergeTotals<SurfaceTotal>>);
MG_FOR_EACH(NumberPatches);

MG_FOR_EACH(MarkIrregularEdges);
MG_EMIT(Select<HasMarkedVertices>);
MG_FOR_EACH(WriteExcerpt);

}  // namespace meshgauge::gpu
