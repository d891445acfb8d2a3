// What a table's header and its row of units say.
#pragma once

#include <array>

#include "io/formats/points/cells.h"

namespace meshgauge::table {

struct Header {
  char separator = ',';
  size_t width = 0;
  std::array<size_t, 3> columns{};             // Of x, y and z.
  std::array<std::optional<double>, 3> units;  // In metres.
  bool names_axis_twice = false;
};

// Nothing unless the line names all three axes.
std::optional<Header> header_in(std::string_view line, char separator);

// In metres, for a cell such as mm, [mm] or inches.
std::optional<double> unit_in(std::string_view cell);

}  // namespace meshgauge::table
