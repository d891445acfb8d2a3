// Simplifies a glTF whose scene is to be kept. Each primitive is simplified once, where it is placed largest,
// and its other placements follow.
#pragma once

#include "app/operations/simplify.h"

namespace meshgauge {

// `original` must have been loaded with needs::kAllChannels.
SimplifiedMesh simplify_scene(SurfaceHandle& surface, const HostMesh& original, const SimplifyGoal& goal,
                              const Input& input, Timeline& timeline);

}  // namespace meshgauge
