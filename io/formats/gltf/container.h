#pragma once

#include "io/bytes/source.h"

namespace meshgauge::gltf {

// The chunks of a GLB. A .gltf is all JSON.
struct Container {
  Source json;
  Source binary{HostBuffer<char>()};
  bool is_binary = false;
};

Container split_container(const Source& file);

}  // namespace meshgauge::gltf
