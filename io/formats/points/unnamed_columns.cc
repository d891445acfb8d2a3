#include "io/formats/points/unnamed_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/scan.h"

namespace meshgauge::table {

void UnnamedColumns::add(const Cells& point, uint64_t line) {
  if (!has_doubt_) return;
  if (rows_++ == 0) first_line_ = line;
  if (heading_.columns[0] == 1) {
    if (number_in(point[0], heading_.separator)) throw needs_header("only some rows start with a name", line);
    return;
  }
  if (!is_scan_ && !has_colour_or_normal(point)) {
    throw needs_header(fmt::format("the line has {} values", point.size()), line);
  }
  if (counts_rows_) {
    const double x = number_in(point[0], heading_.separator).value_or(0);
    counts_rows_ = std::ranges::all_of(point[0], is_digit) && (rows_ == 1 || x == last_x_ + 1);
    last_x_ = x;
    is_full_ = is_full_ && has_colour_or_normal(point);
  }
  has_decimal_point_ = has_decimal_point_ || std::ranges::any_of(point, [](std::string_view cell) {
                         return cell.find('.') != std::string_view::npos;
                       });
}

void UnnamedColumns::finish() const {
  if (!has_doubt_ || rows_ == 0 || heading_.columns[0] == 1) return;
  if (heading_.separator == ',' && heading_.width <= 6 && !has_decimal_point_) {
    throw needs_header("its commas may be separators or decimal marks", first_line_);
  }
  // A point and its colour or normal leave no room for a row's number, and no .pts has one.
  if (counts_rows_ && rows_ > 1 && !is_full_ && !heading_.count) {
    throw needs_header("its first column may be x, or the rows' numbers", first_line_);
  }
}

bool UnnamedColumns::has_colour_or_normal(const Cells& point) const {
  if (point.size() != 6 && point.size() != 9) return false;
  bool is_bytes = true;
  double squared_length = 0;
  for (size_t column = 3; column < 6; ++column) {
    const double value = number_in(point[column], heading_.separator).value_or(-1000);
    is_bytes = is_bytes && value >= 0 && value <= 255 && value == std::floor(value);
    squared_length += value * value;
  }
  return is_bytes || std::abs(squared_length - 1) < 0.01;
}

}  // namespace meshgauge::table
