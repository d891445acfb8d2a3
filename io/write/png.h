#pragma once

#include <cstdint>
#include <string>

namespace meshgauge {

// `rgb` has three bytes for each pixel, row by row from the top.
std::string png_of(const void* rgb, std::uint32_t width, std::uint32_t height);

}  // namespace meshgauge
