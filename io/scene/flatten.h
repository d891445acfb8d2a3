// From a scene to one mesh, with a copy of a geometry for each of its instances.
#pragma once

#include "io/input.h"
#include "io/scene/scene.h"

namespace meshgauge::scene {

// Refuses a cycle, and a scene that is over the limits, before it places anything. Leaves out what has
// vanished.
HostMesh flatten(Scene scene);

// The `read` of every format that has a `read_scene`.
HostMesh read_flattened(const Input& input, const ReadOptions& options, Workers& workers);

}  // namespace meshgauge::scene
