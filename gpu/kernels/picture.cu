#include "algorithms/render/find_marks.h"
#include "algorithms/render/pixel_values.h"
#include "algorithms/render/postprocess.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(SplatPoints);
MG_FOR_EACH(CastRays<MeshScene, 2>);
MG_FOR_EACH(CastRays<CloudScene, 2>);
MG_FOR_EACH(ShadePixels);
MG_FOR_EACH(FinishPixels<MeshScene>);
MG_FOR_EACH(FinishPixels<CloudScene>);

MG_EMIT(ListMarks);
MG_EMIT(Select<ShowsSurface>);
MG_FOR_EACH(SamplePixels);
MG_FOR_EACH(SpreadPixelValues);

}  // namespace meshgauge::gpu
