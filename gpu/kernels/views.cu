#define MG_NO_MULTI_MESH
#include "algorithms/render/perspective.h"
#include "gpu/launchers.cuh"

namespace meshgauge::gpu {

MG_FOR_EACH(CastViewRays<1>);
MG_FOR_EACH(AntialiasViews);

}  // namespace meshgauge::gpu
