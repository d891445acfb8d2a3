// The facts of an asset whose format has no scene.
#pragma once

#include "io/input.h"

namespace meshgauge {

// Gives an OBJ, PLY or OFF its facts if it has more than triangles, and a PLY its texture.
void complete_asset(const Input& input, const ReadOptions& options, size_t stored_vertices, MeshInfo& info);

}  // namespace meshgauge
