// A glTF's JSON, as exporters really write it.
#pragma once

#include <string_view>

#include "core/warnings.h"
#include "io/json_library.h"

namespace meshgauge::gltf {

using Json = nlohmann::json;

// Refuses a text that is over the limits before it builds anything. `has_lines` is false within a GLB.
Json parse_json(std::string_view text, bool has_lines, Warnings& warnings);

}  // namespace meshgauge::gltf
