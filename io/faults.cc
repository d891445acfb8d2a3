#include "io/faults.h"

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "core/limits.h"
#include "io/text.h"

namespace meshgauge {

Error not_a_number(std::string_view field, Line line) {
  const bool has_comma = field.find(',') != std::string_view::npos;
  return {
      ErrorCode::kBadNumber,
      quote(field) +
          (has_comma ? " has a comma that may be a separator or a decimal mark; separate numbers with spaces"
                     : " is not a number"),
      line};
}

Error coordinate_out_of_range(std::string_view what, double value, Line line) {
  if (std::isfinite(value)) {
    return {ErrorCode::kLimit, std::string(what) + " is over the limit of 1e50", line};
  }
  return {
      ErrorCode::kBadNumber,
      std::string(what) + (std::isnan(value) ? " is NaN" : " is infinite") + ", but positions must be finite",
      line};
}

Error index_out_of_range(std::string_view index, std::uint64_t vertices, Line line) {
  return {ErrorCode::kBadIndex,
          fmt::format("vertex index {} is out of range: there are {} vertices",
                      printable(index.substr(0, 60)), vertices),
          line};
}

Error index_out_of_range(double index, std::uint64_t vertices, Line line) {
  return index_out_of_range(fmt::format("{:.17g}", index), vertices, line);
}

Error position_out_of_range(std::string_view owner, Vec3 position, Line line) {
  double value = position.x;
  if (is_in_range(value)) value = is_in_range(position.y) ? position.z : position.y;
  return coordinate_out_of_range("a coordinate of " + std::string(owner), value, line);
}

Error mixed_decimal_marks(Line line) {
  return {
      ErrorCode::kBadNumber,
      "a comma here may group thousands or be a decimal mark, because other coordinates have a decimal point",
      line};
}

Error more_than_counted(Line line) {
  return {ErrorCode::kCorrupt, "there are more vertices or faces than the header counts", line};
}

Error no_vertices() { return {ErrorCode::kEmpty, "the mesh is empty: the file holds no vertices"}; }

Error written_as_text() {
  return {
      ErrorCode::kCorrupt,
      "the binary data has had its line ends converted to CR LF, which shifts its numbers; write or copy it "
      "again in binary mode"};
}

Warning ignored_text_warning(std::string_view text, Line line) {
  return {"ignored_text", quote(text) + " is no part of the format, and was ignored", line};
}

Warning line_layout_warning(Line line) {
  return {"line_layout", "not every vertex and face has one line, so they were read by the header's counts",
          line};
}

Warning decimal_comma_warning(Line line) {
  return {"decimal_comma", "commas in numbers were read as decimal marks", line};
}

Warning trailing_bytes_warning(std::uint64_t bytes) {
  return {"trailing_bytes", fmt::format("{} bytes after the declared data were ignored", bytes)};
}

void check_tail(std::string_view body, std::size_t bytes_left, MeshInfo& info) {
  const std::string_view tail = body.substr(body.size() - bytes_left);
  if (is_harmless_tail(tail)) return;
  // Points have no indices that would give away a shift.
  const std::size_t shift = tail.find_last_not_of("\r\n") + 1;
  if (info.faces == 0 && shift > 0 && body.find_first_not_of("\r\n") >= shift) {
    throw Error(ErrorCode::kCorrupt,
                "the binary data seems to be shifted by extra line ends after the header");
  }
  if (bytes_left > 2 || !without_padding(tail).empty()) info.warnings.add(trailing_bytes_warning(bytes_left));
}

}  // namespace meshgauge
