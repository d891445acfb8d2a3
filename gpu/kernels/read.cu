#include "gpu/launchers.cuh"
#include "io/obj/slice_reader.h"
#include "io/packed.h"
#include "mesh/triangulate.h"
#include "mesh/weld.h"

namespace meshgauge::gpu {

MG_EMIT(obj::ParseSlices);
MG_EMIT(MergeTotals<obj::Counts>);

MG_REDUCE(DecodeRecords<DecodeStlFacet>);
MG_REDUCE(DecodeRecords<DecodePlyVertex>);
MG_REDUCE(DecodeRecords<DecodePlyFace>);
MG_REDUCE(MergeTotals<FirstFault>);

MG_REDUCE(SplitQuads);
MG_REDUCE(MergeTotals<PolygonCounts>);
MG_EMIT(ListConcaveFaces);
MG_EMIT(MergeTotals<ConcaveFaceCounts>);
MG_REDUCE(ApplyEars);

MG_FOR_EACH(LookUpFirsts);
MG_EMIT(KeepFirstVertices);
MG_FOR_EACH(FollowFirsts);
MG_FOR_EACH(RenumberTriangles);

}  // namespace meshgauge::gpu
