#pragma once

#include "gpu/executor.h"
#include "io/input.h"
#include "io/read_options.h"
#include "mesh/mesh.h"

namespace meshgauge::gpu {

using DeviceMesh = Mesh<DeviceBuffer>;

// Reads a mesh of any format into the GPU's memory. Its polygons are still fans.
DeviceMesh read_mesh(Executor& executor, const Input& input, const ReadOptions& options, Timeline& timeline);

}  // namespace meshgauge::gpu
