// The decoders of EXT_meshopt_compression and KHR_meshopt_compression, after the latter's specification. Each
// fills `out`, which holds whole elements of `stride` bytes.
#pragma once

#include <span>
#include <string_view>

namespace meshgauge::meshopt {

// `stride` is a multiple of 4, up to 256.
void decode_attributes(std::string_view packed, size_t stride, std::span<char> out);

// `stride` is 2 or 4.
void decode_triangles(std::string_view packed, size_t stride, std::span<char> out);
void decode_indices(std::string_view packed, size_t stride, std::span<char> out);

// These work in place. The first two take a `stride` of 4 or 8, and a quaternion has 8.
void unfilter_octahedral(size_t stride, std::span<char> out);
void unfilter_colours(size_t stride, std::span<char> out);
void unfilter_quaternions(size_t stride, std::span<char> out);
void unfilter_exponential(size_t stride, std::span<char> out);

}  // namespace meshgauge::meshopt
