// The two forms of STL, and how to tell them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/format.h"
#include "io/input.h"

namespace meshgauge {

inline constexpr std::size_t kStlHeaderBytes = 84;
inline constexpr std::size_t kStlFacetBytes = 50;

inline bool has_whole_stl_facets(std::uint64_t file_bytes) {
  return file_bytes > kStlHeaderBytes && (file_bytes - kStlHeaderBytes) % kStlFacetBytes == 0;
}

// Whether the count in the header gives the file's length, to within less than a facet.
bool stl_count_matches(std::string_view head, std::uint64_t file_bytes);

// Whether the file has room for the facets that it counts, or is whole facets after a count of 0.
bool stl_count_is_plausible(std::string_view head, std::uint64_t file_bytes);

// A copy in the usual layout, if the file's length shows it to be a binary STL in another. Throws if it shows
// one whose line ends were converted.
std::optional<Source> as_standard_stl(const Source& source, Warnings& warnings);

StlLayout stl_layout(const Source& source);
FileColours read_binary_stl_colours(const Source& source);

// Whether facets that have no colour differ in their attribute bytes, as where those number its regions.
bool has_stl_facet_tags(const Source& source);

bool is_text_stl(std::string_view head);
HostMesh read_text_stl(const Source& source);

}  // namespace meshgauge
