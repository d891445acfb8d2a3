#include "io/formats/points/heading.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "io/formats/points/column_names.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge::table {
namespace {

// A report's preamble is shorter than this. Comments don't count.
constexpr size_t kMaxLinesAbove = 200;

struct FoundHeader {
  Header header;
  bool is_comment;
  Lines after;
};

struct FoundPoint {
  std::string_view text;
  char separator;
  size_t width;
  size_t first_column;
};

// What the first lines could be.
struct Survey {
  std::vector<FoundHeader> headers;
  std::optional<FoundPoint> first_point;  // Of a table without a header.
  std::string_view first_row;             // The first line after a header that has three numbers.
};

size_t count_numbers(std::span<const std::string_view> cells, char separator) {
  return std::ranges::count_if(cells,
                               [&](std::string_view cell) { return number_in(cell, separator).has_value(); });
}

// Three numbers and whatever follows, or a name and just three numbers.
std::optional<FoundPoint> point_in(std::string_view line, std::string_view separators) {
  for (const char separator : separators) {
    Cells cells = cells_of(line, separator);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.size() < 3) continue;
    if (count_numbers(std::span(cells).first(3), separator) == 3)
      return FoundPoint{line, separator, cells.size(), 0};
    if (cells.size() == 4 && !cells[0].empty() && count_numbers(std::span(cells).last(3), separator) == 3) {
      return FoundPoint{line, separator, 4, 1};
    }
  }
  return std::nullopt;
}

std::optional<Header> any_header_in(std::string_view line, std::string_view separators) {
  for (const char separator : separators) {
    if (std::optional<Header> header = header_in(line, separator)) return header;
  }
  return std::nullopt;
}

Survey survey(Lines lines, std::string_view separators) {
  Survey found;
  for (size_t passed = 0; passed < kMaxLinesAbove;) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) break;
    if (trimmed(*line).empty()) continue;
    if (!is_comment(*line)) {
      ++passed;
      const auto has_numbers = [&](char each) { return count_numbers(cells_of(*line, each), each) >= 3; };
      if (!found.headers.empty() && std::ranges::any_of(separators, has_numbers)) {
        found.first_row = *line;
        break;
      }
      // A line such as "Offset,0,0,0" may still have a header below it.
      const std::optional<FoundPoint> point = point_in(*line, separators);
      if (!found.first_point) found.first_point = point;
      if (point && point->first_column == 0) break;
    }
    if (const std::optional<Header> header = any_header_in(without_comment_mark(*line), separators)) {
      // A comment among the points is no header.
      if (!is_comment(*line) || !found.first_point)
        found.headers.push_back({*header, is_comment(*line), lines});
    }
  }
  return found;
}

// Excel takes a first line such as sep=; for the separator.
std::string_view take_separators(Lines& lines) {
  Lines after = lines;
  std::string_view line = after.next().value_or("");
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=") return "\t;,| ";
  lines = after;
  return line.substr(4, 1);
}

void take_units(std::span<const std::optional<double>> units, uint64_t line, Heading& heading) {
  for (const std::optional<double>& unit : units) {
    if (unit && heading.unit && unit != heading.unit) {
      throw Error(ErrorCode::kSyntax, "x, y and z are given different units; convert them to one", line);
    }
    if (unit) heading.unit = unit;
  }
}

// Whether the line is a count of points or a row of units.
bool take_note(std::string_view line, uint64_t number, Heading& heading) {
  const Cells cells = cells_of(without_comment_mark(line), heading.separator);
  if (const std::optional<uint64_t> count = count_in(cells); count && !heading.count && !is_comment(line)) {
    heading.count = {*count, number};
    return true;
  }
  // Between blanks, a column without a unit leaves no trace.
  const bool has_only_units = heading.separator == ' ' && cells.size() == 3;
  std::array<std::optional<double>, 3> units;
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t column = has_only_units ? axis : heading.columns.at(axis);
    if (column < cells.size()) units.at(axis) = unit_in(cells[column]);
    if (!units.at(axis)) return false;
  }
  take_units(units, number, heading);
  return true;
}

// A title or a comment may mention x, y and z too.
const FoundHeader& likeliest_header(const Survey& found, std::string_view separators) {
  for (const FoundHeader& each : std::views::reverse(found.headers)) {
    if (!each.is_comment) return each;
  }
  for (const FoundHeader& each : found.headers) {
    const auto fits = [&](char separator) {
      return cells_of(found.first_row, separator).size() == each.header.width;
    };
    if (std::ranges::any_of(separators, fits)) return each;
  }
  return found.headers.front();
}

Heading with_header(Lines lines, const Survey& found, std::string_view separators) {
  const auto& [header, in_comment, after] = likeliest_header(found, separators);
  if (header.names_axis_twice) {
    throw Error(ErrorCode::kSyntax, "the header names x, y or z twice; rename the columns that aren't meant",
                after.number());
  }
  Heading heading{after, header.separator, header.width, header.columns, true};
  // A header that was typed afterwards may be parted in another way than the rows.
  if (found.first_row.find(header.separator) == std::string_view::npos || header.separator == ' ') {
    for (const char separator : separators) {
      if (heading.is_point(cells_of(found.first_row, heading.separator))) break;
      if (cells_of(found.first_row, separator).size() == header.width) heading.separator = separator;
    }
  }
  take_units(header.units, after.number(), heading);
  while (const std::optional<std::string_view> line = lines.next()) {
    if (lines.number() < after.number()) {
      if (is_comment(*line) || !heading.is_point(cells_of(*line, heading.separator))) continue;
      throw Error(ErrorCode::kSyntax, "the line has a point, but stands above the header", lines.number());
    }
    if (lines.number() == after.number() || line->empty()) continue;
    if (take_note(*line, lines.number(), heading)) {
      heading.body = lines;
    } else if (is_comment(*line)) {
      heading.refuse_if_row(*line, lines.number());
    } else {
      break;
    }
  }
  return heading;
}

// A title must not be what is left of a point, nor name columns whose order isn't known.
bool is_title(const Cells& cells, const Heading& heading) {
  static constexpr auto kMissing = std::to_array<std::string_view>({"na", "n/a", "null", "none", "missing"});
  const auto is_word = [](std::string_view cell) {
    return std::ranges::any_of(cell, [](char each) { return is_letter(each) || (each & 0x80) != 0; }) &&
           !is_spreadsheet_error(cell) && std::ranges::find(kMissing, lower_case(cell)) == kMissing.end();
  };
  const size_t max_numbers = heading.separator == ' ' ? 1 : 0;
  return count_filled(cells) != heading.width && std::ranges::any_of(cells, is_word) &&
         !number_in(cells[0], heading.separator) && count_numbers(cells, heading.separator) <= max_numbers;
}

Heading without_header(Lines lines, const std::optional<FoundPoint>& point) {
  Heading heading{lines};
  if (point) {
    const size_t first = point->first_column;
    heading = {lines, point->separator, point->width, {first, first + 1, first + 2}};
  }
  bool has_title = false;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (point && line->data() == point->text.data()) break;
    const Cells cells = cells_of(*line, heading.separator);
    if (count_filled(cells) == 0) {
      if (cells.size() > 1 && !has_title) break;  // It may be a missing point.
    } else if (take_note(*line, lines.number(), heading)) {
      has_title = false;
    } else if (is_comment(*line)) {
      heading.refuse_if_row(*line, lines.number());
    } else if (point && (heading.count || is_title(cells, heading))) {
      has_title = true;  // A count would show it if this were a point.
    } else if (cells.size() == heading.width &&
               count_numbers(cells, heading.separator) + 1 == heading.width) {
      break;  // It is a broken point, whose fault the reader of rows will name.
    } else if (const auto error = std::ranges::find_if(cells, is_spreadsheet_error); error != cells.end()) {
      throw spreadsheet_error(*error, lines.number());
    } else {
      throw needs_header(quote(*line) + " is no point; if it is a title, put # before it", lines.number());
    }
    heading.body = lines;
  }
  return heading;
}

}  // namespace

bool Heading::is_point(const Cells& cells) const {
  return cells.size() == width && std::ranges::all_of(columns, [&](size_t column) {
           return number_in(cells[column], separator).has_value();
         });
}

void Heading::refuse_if_row(std::string_view comment, uint64_t line) const {
  const Cells cells = cells_of(comment, separator);
  if (is_point(cells)) {
    throw Error(ErrorCode::kSyntax,
                "the line starts like a comment, but has a point; remove it, or quote its first value", line);
  }
  // The separator isn't known where no row has a point.
  const std::string_view first = cells[0].substr(0, cells[0].find_first_of("\t;,|"));
  if (is_spreadsheet_error(first)) throw spreadsheet_error(first, line);
  const auto is_value = [&](size_t column) {
    return column < cells.size() &&
           (may_be_spreadsheet_error(cells[column]) || number_in(cells[column], separator));
  };
  if (std::ranges::all_of(columns, is_value)) throw spreadsheet_error(cells[0], line);
}

Heading read_heading(std::string_view text) {
  Lines lines(text);
  const std::string_view separators = take_separators(lines);
  const Survey found = survey(lines, separators);
  return found.headers.empty() ? without_header(lines, found.first_point)
                               : with_header(lines, found, separators);
}

Error spreadsheet_error(std::string_view cell, uint64_t line) {
  return {ErrorCode::kBadNumber,
          quote(cell) + " is a spreadsheet's error, not a number; correct or remove the row", line};
}

Error needs_header(std::string_view why, uint64_t line) {
  return {
      ErrorCode::kSyntax,
      fmt::format("the table needs a header that names the columns x, y and z, such as 'x y z nx ny nz': {}",
                  why),
      line};
}

}  // namespace meshgauge::table
