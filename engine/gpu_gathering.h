#pragma once

#include "engine/backend.h"

namespace meshgauge {

std::unique_ptr<Gathering> open_gpu_gathering(int ordinal, const GatheringOptions& options);

}  // namespace meshgauge
