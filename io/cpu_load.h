#pragma once

#include "core/cpu/executor.h"
#include "core/timeline.h"
#include "io/input.h"
#include "io/read_options.h"
#include "mesh/mesh.h"

namespace meshgauge::cpu {

// Reads a mesh of any format. Its polygons are still fans.
HostMesh read_mesh(Executor& executor, const Input& input, const ReadOptions& options, Timeline& timeline);

}  // namespace meshgauge::cpu
