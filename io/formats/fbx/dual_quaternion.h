// Dual quaternion skinning, which keeps a limb's volume where a linear blend would pinch it.
#pragma once

#include "io/scene/deformation.h"

namespace meshgauge::fbx {

// Mixes it into each vertex's linear blend, by that vertex's share. The joints' scales are blended linearly.
void mix_in_dual_quaternions(std::span<const scene::Influence> influences, std::span<const Transform> joints,
                             std::span<const double> shares, std::span<Transform> blends);

}  // namespace meshgauge::fbx
