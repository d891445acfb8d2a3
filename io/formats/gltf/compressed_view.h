// A bufferView whose bytes are compressed with meshopt.
#pragma once

#include "io/formats/gltf/document.h"

namespace meshgauge::gltf {

// The extension's object, under either of its names. Null if the view has none.
const Json& meshopt_of(const Json& view);

// What the object claims.
uint64_t decoded_size(const Json& compression);

// Padded.
HostBuffer<char> decode_view(const Json& compression, std::string_view packed);

}  // namespace meshgauge::gltf
