#include "analysis/area.h"
#include "analysis/bounds.h"
#include "analysis/fingerprint.h"
#include "analysis/quality.h"
#include "analysis/uv.h"
#include "analysis/volume.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_REDUCE(BoundVertices<PackedView>);
MG_REDUCE(BoundFacets<PackedView>);
MG_REDUCE(MergeTotals<Box>);
MG_REDUCE(SquaredDistancesFrom<PackedView>);
MG_REDUCE(MergeTotals<Range>);

MG_REDUCE(SumAreas<PackedView>);
MG_REDUCE(MergeTotals<AreaTotal>);
MG_FOR_EACH(RecordAreas<PackedView>);

MG_REDUCE(SumMoments<PackedView>);
MG_REDUCE(MergeTotals<Moments>);

MG_REDUCE(MeasureQuality<PackedView>);
MG_REDUCE(MergeTotals<QualityTotal>);
MG_FOR_EACH(RecordQuality<PackedView>);
MG_FOR_EACH(RecordValences);

MG_FOR_EACH(HashVertices<PackedView>);
MG_REDUCE(SumTriangleHashes<PackedView>);
MG_REDUCE(MergeTotals<Fingerprint>);

MG_REDUCE(BoundTexcoords);
MG_REDUCE(SumUvAreas);
MG_REDUCE(MergeTotals<UvTotal>);

}  // namespace meshgauge::gpu
