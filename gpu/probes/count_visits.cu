#define MG_NO_MULTI_MESH
#include "gpu/launchers.cuh"
#include "gpu/probes/count_visits.h"

namespace meshgauge::gpu {

MG_FOR_EACH(CountVisits);

}  // namespace meshgauge::gpu
