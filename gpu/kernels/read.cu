#include "gpu/launchers.cuh"
#include "io/read_resident.h"
#include "mesh/triangulate.h"
#include "mesh/weld.h"

namespace meshgauge::gpu {

MG_EMIT(lines::ParseSlices<lines::ObjLine>);
MG_EMIT(lines::ParseSlices<lines::RecordLine>);
MG_EMIT(lines::ParseSlices<lines::FacetLine>);
MG_EMIT(MergeTotals<lines::Counts>);

MG_REDUCE(DecodeRecords<DecodeStlFacet>);
MG_REDUCE(DecodeRecords<DecodePlyVertex>);
MG_REDUCE(DecodeRecords<DecodePlyFace>);
MG_REDUCE(DecodeRecords<gltf::DecodePosition>);
MG_REDUCE(DecodeRecords<gltf::DecodeNormal>);
MG_REDUCE(DecodeRecords<gltf::DecodeTexcoord>);
MG_REDUCE(DecodeRecords<gltf::DecodeTriangle>);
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
MG_FOR_EACH(CopyTriangles);

}  // namespace meshgauge::gpu
