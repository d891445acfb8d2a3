#define MG_NO_MULTI_MESH
#include "algorithms/solid/remesh/remesh.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(MarkSolid);
MG_FOR_EACH(MarkNearSurface);
MG_EMIT(ListCrossedEdges);
MG_FOR_EACH(PlaceContourVertices);
MG_EMIT(ListContourTriangles);
MG_FOR_EACH(MarkThinTriangles);
MG_FOR_EACH(GatherChosenTriangles);
MG_REDUCE_SLOW(FindThinWalls);
MG_REDUCE(MergeTotals<ThinWalls>);

}  // namespace meshgauge::gpu
