// What the readers say of the faults that all formats share.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/error.h"
#include "io/scalar.h"
#include "mesh/mesh.h"

namespace meshgauge {

Error not_a_number(std::string_view field, Line line);

// `what` names the coordinate, which is NaN, infinite or too large.
Error coordinate_out_of_range(std::string_view what, double value, Line line = {});

Error position_out_of_range(std::string_view owner, Vec3 position, Line line = {});

Error index_out_of_range(std::string_view index, std::uint64_t vertices, Line line = {});
Error index_out_of_range(double index, std::uint64_t vertices, Line line);

inline uint32_t checked_index(double value, std::uint64_t vertices, Line line = {}) {
  const uint32_t index = as_index(value, vertices);
  if (index == kNone) throw index_out_of_range(value, vertices, line);
  return index;
}
Error mixed_decimal_marks(Line line);
Error more_than_counted(Line line);
Error no_vertices();
Error written_as_text();

Warning decimal_comma_warning(Line line);
Warning ignored_text_warning(std::string_view text, Line line);
Warning line_layout_warning(Line line);
Warning trailing_bytes_warning(std::uint64_t bytes);

// What follows binary data and is not worth a warning.
inline bool is_harmless_tail(std::string_view tail) { return tail.empty() || tail == "\n" || tail == "\r\n"; }

// For the binary `body` of a file, of which `bytes_left` remain after all that its header counts.
void check_tail(std::string_view body, std::size_t bytes_left, MeshInfo& info);

}  // namespace meshgauge
