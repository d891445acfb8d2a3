// How morph targets and a skin shape a primitive before any animation.
#pragma once

#include "core/geometry/transform.h"
#include "io/formats/gltf/primitive.h"

namespace meshgauge::gltf {

// Whether a node's morph weights or skin can change it.
bool is_deformable(const Json& primitive);

// The attribute `name`, which has three numbers for each vertex, with the morph targets added by their
// `weights`.
HostBuffer<Vec3> morphed(Primitive& primitive, const Json& weights, const char* name);

// One transform for each vertex; none if the primitive isn't skinned.
std::vector<Transform> blend_joints(Primitive& primitive, const std::vector<Transform>& joints,
                                    Warnings& warnings);

}  // namespace meshgauge::gltf
