#include "algorithms/solid/shells/enclosure.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(ReducePieces<SumClosedShells>);
MG_FOR_EACH(ReducePieces<MergeTotals<ClosedShell>>);
MG_FOR_EACH(NumberShells);
MG_FOR_EACH(BoxesAsTriangles);
MG_REDUCE(MarkCrowdedShells);
MG_REDUCE(MergeTotals<LargestCrowdedShell>);
MG_FOR_EACH(MarkNearTriangles);
MG_EMIT(ListNearTriangles);
MG_EMIT(MergeTotals<NearCounts>);

MG_FOR_EACH(GatherTriangles);
MG_EMIT(NumberShellRuns);
MG_REDUCE_SLOW(FindShellContacts);
MG_FOR_EACH(IgnoreTotal<FindShellContacts>);

MG_EMIT(Select<IsProbed>);
MG_FOR_EACH(PlaceWindingProbes);
MG_REDUCE_SLOW(CountWindings);
MG_FOR_EACH(IgnoreTotal<CountWindings>);
MG_FOR_EACH(NoteWindings);
MG_REDUCE(DecideShellRoles);
MG_REDUCE(MergeTotals<ShellRoles>);
MG_REDUCE(SumSignedShellMoments);

}  // namespace meshgauge::gpu
