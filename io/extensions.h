// The extensions of outputs' names.
#pragma once

#include <span>
#include <string>

namespace meshgauge {

// Such as ".obj, .stl or .ply".
std::string list_of(std::span<const std::string_view> extensions);

// In lower case, and without its dot.
std::string extension_of(const std::string& path);

}  // namespace meshgauge
