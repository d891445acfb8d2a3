#include "io/formats/stl/stl.h"

namespace meshgauge {
namespace {

HostMesh read_text(const Input& input, const ReadOptions& /*options*/, Workers& /*workers*/) {
  MG_ASSERT(!input.is_binary_stl);
  return read_text_stl(input.source);
}

std::optional<PackedLayout> layout_of(const Input& input, const ReadOptions& /*options*/) {
  if (!input.is_binary_stl) return std::nullopt;
  return stl_layout(input.source);
}

std::optional<lines::Layout> line_layout_of(const Input& input, const ReadOptions& /*options*/) {
  if (input.is_binary_stl) return std::nullopt;
  return lines::FacetLayout();
}

FileColours read_colours(const Input& input, Workers& /*workers*/) {
  return input.is_binary_stl ? read_binary_stl_colours(input.source) : FileColours();
}

}  // namespace

constexpr Format kStlFormat{.name = "stl",
                            .title = "STL",
                            .extensions = ".stl ",
                            .saved_as = "stl",
                            .welds_by_default = true,  // It has no indices.
                            .density = 0.2,
                            .recognises = is_text_stl,
                            .read = read_text,
                            .packed = Format::Packed{layout_of, stl_count_matches, 1},
                            .line_layout_of = line_layout_of,
                            .read_colours = read_colours};

}  // namespace meshgauge
