#define MG_NEVER_GATHERED
#include "gpu/launchers.cuh"
#include "gpu/probes/count_visits.h"

namespace meshgauge::gpu {

MG_FOR_EACH(CountVisits);

}  // namespace meshgauge::gpu
