// All that stands above a table's first point: titles, comments, a header, units and a count.
#pragma once

#include <array>

#include "core/error.h"
#include "io/formats/points/cells.h"

namespace meshgauge::table {

struct StatedCount {
  uint64_t points;
  uint64_t line;
};

struct Heading {
  Lines body;  // The rows.
  char separator = ',';
  size_t width = 3;
  std::array<size_t, 3> columns{0, 1, 2};  // Of x, y and z.
  bool has_header = false;
  std::optional<double> unit;  // In metres.
  std::optional<StatedCount> count;

  // Whether it has the table's width, and three numbers in their places.
  bool is_point(const Cells& cells) const;

  // A spreadsheet's errors and names such as #1 start like comments. Throws if this is such a row.
  void refuse_if_row(std::string_view comment, uint64_t line) const;
};

Heading read_heading(std::string_view text);

Error spreadsheet_error(std::string_view cell, uint64_t line);

Error needs_header(std::string_view why, uint64_t line);

}  // namespace meshgauge::table
