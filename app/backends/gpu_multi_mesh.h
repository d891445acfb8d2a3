#pragma once

#include "app/backends/backend.h"

namespace meshgauge {

std::unique_ptr<MultiMeshRunner> open_gpu_multi_mesh(int ordinal, const MultiMeshOptions& options);

}  // namespace meshgauge
