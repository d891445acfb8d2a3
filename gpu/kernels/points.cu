#include "algorithms/points/point_fields.h"
#include "algorithms/points/sources.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(PlaceEntries);
MG_FOR_EACH(SplitRoot);
MG_EMIT(SplitSpans);
MG_FOR_EACH(ChooseAxes);
MG_FOR_EACH(FitBoxes);
MG_FOR_EACH(PackNodes);

MG_FOR_EACH(KeyPoints);
MG_FOR_EACH(FindNearest);
MG_REDUCE(CountFarPoints);
MG_FOR_EACH(FindNearestFromAfar);
MG_FOR_EACH(FindSides);
MG_FOR_EACH(PlaceProbes);

MG_REDUCE(FindSurfaceRadius);
MG_FOR_EACH(DrawInCells);
MG_FOR_EACH(SplitCells);
MG_EMIT(Select<MayHoldSolid>);
MG_EMIT(Select<IsInside>);
MG_FOR_EACH(GatherRows<Vec3>);
MG_FOR_EACH(GatherRows<Sample>);
MG_FOR_EACH(PlaceSamples);
MG_FOR_EACH(PlaceGridPoints);
MG_FOR_EACH(CopyGivenPoints);

MG_REDUCE(FindInvalidPoint);
MG_FOR_EACH(WritePointFields);

}  // namespace meshgauge::gpu
