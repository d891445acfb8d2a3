// How to tell a binary STL.
#pragma once

#include <cstdint>
#include <string_view>

namespace meshgauge {

inline constexpr std::size_t kStlHeaderBytes = 84;
inline constexpr std::size_t kStlFacetBytes = 50;

inline bool has_whole_stl_facets(std::uint64_t file_bytes) {
  return file_bytes > kStlHeaderBytes && (file_bytes - kStlHeaderBytes) % kStlFacetBytes == 0;
}

// Whether the count in the header gives the file's length, to within less than a facet.
bool stl_count_matches(std::string_view head, std::uint64_t file_bytes);

}  // namespace meshgauge
