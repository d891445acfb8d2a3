// The text of a material library, read by tinyobjloader.
#pragma once

#include <functional>
#include <string_view>

#include "mesh/appearance.h"

namespace meshgauge::obj {

// `text` must be padded. Calls take(name, material) for each definition whose name is wanted, and that says
// something. Returns the keyword of the first line whose values were unusable, or an empty one.
std::string_view read_mtl(std::string_view text, bool keep_colours,
                          const std::function<bool(std::string_view)>& is_wanted,
                          const std::function<void(std::string_view, const Material&)>& take);

}  // namespace meshgauge::obj
