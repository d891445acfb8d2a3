#pragma once

#include "io/formats/gltf/document.h"

namespace meshgauge::gltf {

// Of the animations' keyframes and the skins' joints. Nodes count by their names, so their order doesn't.
uint64_t checksum_of_motion(Document& document);

}  // namespace meshgauge::gltf
