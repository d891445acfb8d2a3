#include "algorithms/simplify/simplify.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_REDUCE(RoundPositions);
MG_FOR_EACH(PassOnLocks);
MG_FOR_EACH(LockZeroLengthEdges);
MG_EMIT(StartFaces);
MG_EMIT(Select<HasStar>);

MG_FOR_EACH(FindBestCollapses);
MG_FOR_EACH(RankVertices);
MG_FOR_EACH(MarkBeaten);
MG_FOR_EACH(KnockOutNeighbours);
MG_EMIT(ListWinners);

MG_FOR_EACH(ProposeCollapses);
MG_REDUCE(InsertItems<SameNovelty>);
MG_FOR_EACH(RefuseRepeatedNovelties);
MG_EMIT(ListNewTriangles);
MG_FOR_EACH(CountCollisions);
MG_FOR_EACH(BanCollisions);

MG_EMIT(ApplyCollapses);
MG_EMIT(MergeTotals<FaceTotal>);
MG_FOR_EACH(StoreSegments);
MG_FOR_EACH(RetireVertices);
MG_EMIT(KeepLiveVertices);

MG_REDUCE(MarkOffenders);
MG_FOR_EACH(LockDescendants);
MG_REDUCE(GatherKeptFaces);

}  // namespace meshgauge::gpu
