#include "algorithms/solid/mend/mended.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(CopyTriangles);
MG_EMIT(AddUpCounts);
MG_REDUCE(MergeTotals<Steps>);
MG_REDUCE(MergeTotals<Flaw>);
MG_REDUCE(FindDegenerateTriangles);
MG_REDUCE(FindNonmanifoldEdges);
MG_EMIT(ListBoundaryEdges);

MG_FOR_EACH(MarkBoundaryVertices);
MG_FOR_EACH(JoinNearVertices);
MG_REDUCE(FollowJoinedVertices);
MG_REDUCE_SLOW(FindTJunctions);
MG_REDUCE(WriteStitches);

MG_FOR_EACH(CountCopies);
MG_REDUCE(CountUncancelled);
MG_FOR_EACH(VisitDoubledEdges);
MG_REDUCE(DropCopies);
MG_REDUCE(MergeTotals<DroppedDuplicates>);

MG_FOR_EACH(JoinPatches);
MG_FOR_EACH(KeyByPatch);
MG_FOR_EACH(ReducePieces<SumAgreeingAreas>);
MG_REDUCE(FlipMinority);

MG_FOR_EACH(KeyBoundaryEdges);
MG_FOR_EACH(LinkBoundaryEdges);
MG_REDUCE(JumpPointers);
MG_FOR_EACH(SizeLoops);
MG_FOR_EACH(ListLoopVertices);
MG_FOR_EACH(WriteCaps);
MG_FOR_EACH(ReducePieces<SumCaps>);
MG_FOR_EACH(ReducePieces<MergeTotals<CapTotal>>);
MG_REDUCE(CountHoles);
MG_REDUCE(MergeTotals<Holes>);

}  // namespace meshgauge::gpu
