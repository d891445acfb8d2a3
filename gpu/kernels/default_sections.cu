// The GPU loads each file's kernels as one module, and a default report uses all of these.
#include "algorithms/measure/parts.h"
#include "algorithms/measure/sections/area.h"
#include "algorithms/measure/sections/asset.h"
#include "algorithms/measure/sections/bounds.h"
#include "algorithms/measure/sections/fingerprint.h"
#include "algorithms/measure/sections/normals.h"
#include "algorithms/measure/sections/quality.h"
#include "algorithms/measure/sections/topology.h"
#include "algorithms/measure/sections/uv.h"
#include "algorithms/measure/sections/volume.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_REDUCE(SquaredDistancesFrom<PackedView>);
MG_REDUCE(MergeTotals<Range>);

MG_FOR_EACH(RecordAreas<PackedView>);

MG_REDUCE(SumMoments<PackedView>);
MG_REDUCE(MergeTotals<Moments>);
MG_FOR_EACH(CrossWindingGrid<PackedView>);
MG_REDUCE(CountGridWindings);
MG_REDUCE(MergeTotals<WindingCounts>);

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

MG_REDUCE(SumCornerMoments);
MG_REDUCE(MergeTotals<CornerMoments>);

MG_FOR_EACH(HashVertices<PackedView>);
MG_REDUCE(SumTriangleHashes<PackedView>);
MG_REDUCE(MergeTotals<Fingerprint>);

MG_FOR_EACH(KeyByLabel);
MG_FOR_EACH(ReducePieces<SumParts>);
MG_FOR_EACH(ReducePieces<MergeTotals<PartTotal>>);

}  // namespace meshgauge::gpu
