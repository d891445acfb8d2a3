#pragma once

#include <cstdint>
#include <string>

namespace meshgauge {

// The pixels come row by row from the top, with a byte for each channel: 1 is grey, 3 RGB and 4 RGBA.
std::string png_of(const void* pixels, std::uint32_t width, std::uint32_t height, std::uint32_t channels);

}  // namespace meshgauge
