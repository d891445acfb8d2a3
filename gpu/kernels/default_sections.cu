// The GPU loads each file's kernels as one module, and a default report uses all of these.
#include "gpu/launchers.cuh"
#include "measure/parts.h"
#include "measure/sections/area.h"
#include "measure/sections/bounds.h"
#include "measure/sections/fingerprint.h"
#include "measure/sections/normals.h"
#include "measure/sections/quality.h"
#include "measure/sections/topology.h"
#include "measure/sections/uv.h"
#include "measure/sections/volume.h"

namespace meshgauge::gpu {

MG_REDUCE(SquaredDistancesFrom<PackedView>);
MG_REDUCE(MergeTotals<Range>);

MG_FOR_EACH(RecordAreas<PackedView>);

MG_REDUCE(SumMoments<PackedView>);
MG_REDUCE(MergeTotals<Moments>);

MG_REDUCE(CompareNormals<PackedView>);
MG_REDUCE(MergeTotals<DeviationTotal>);
MG_REDUCE(CheckStoredNormals);
MG_REDUCE(MergeTotals<StoredNormalCounts>);
MG_REDUCE(CountOpposedCorners);

MG_REDUCE(CountBoundaryLoops);

MG_REDUCE(MeasureQuality<PackedView>);
MG_REDUCE(MergeTotals<QualityTotal>);
MG_FOR_EACH(RecordQuality<PackedView>);
MG_FOR_EACH(RecordValences);

MG_REDUCE(BoundTexcoords);
MG_REDUCE(SumUvAreas);
MG_REDUCE(MergeTotals<UvTotal>);

MG_FOR_EACH(HashVertices<PackedView>);
MG_REDUCE(SumTriangleHashes<PackedView>);
MG_REDUCE(MergeTotals<Fingerprint>);

MG_FOR_EACH(KeyByLabel);
MG_FOR_EACH(ReducePieces<SumParts>);
MG_FOR_EACH(ReducePieces<MergeTotals<PartTotal>>);

}  // namespace meshgauge::gpu
