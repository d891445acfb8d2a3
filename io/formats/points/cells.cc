#include "io/formats/points/cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>

#include "io/number.h"
#include "io/text.h"

namespace meshgauge::table {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Text that is pasted from a web page brings no-break spaces along.
std::string_view bare(std::string_view cell) {
  constexpr std::string_view kNoBreakSpace = "\u00A0";
  cell = trimmed(cell);
  while (cell.starts_with(kNoBreakSpace)) cell = trimmed(cell.substr(kNoBreakSpace.size()));
  while (cell.ends_with(kNoBreakSpace)) cell = trimmed(cell.substr(0, cell.size() - kNoBreakSpace.size()));
  return cell;
}

// Two quotes in a row stand for one.
size_t closing_quote(std::string_view line, size_t opening) {
  size_t at = line.find('"', opening + 1);
  while (at != kNowhere && line.substr(at).starts_with("\"\"")) at = line.find('"', at + 2);
  return at;
}

size_t end_of_cell(std::string_view line, size_t at, char separator) {
  while (at < line.size() && line[at] != separator && (separator != ' ' || !is_blank(line[at]))) ++at;
  return at;
}

}  // namespace

std::optional<std::string_view> Lines::next() {
  if (rest_.empty()) return std::nullopt;
  const char* end = find_control(rest_.data());
  while (!is_line_end(*end)) end = find_control(end + 1);
  const std::string_view line = rest_.substr(0, end - rest_.data());
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
  ++number_;
  return line;
}

bool split(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  bool is_closed = true;
  for (size_t start = 0; start <= line.size();) {
    while (start < line.size() && line[start] == ' ') ++start;
    // A quote within a cell is a mark for inches.
    const bool opens = start < line.size() && line[start] == '"';
    const size_t closing = opens && is_closed ? closing_quote(line, start) : kNowhere;
    is_closed = is_closed && (!opens || closing != kNowhere);
    const size_t end = end_of_cell(line, closing == kNowhere ? start : closing, separator);
    std::string_view cell = bare(line.substr(start, end - start));
    start = end + 1;
    if (cell.empty() && separator == ' ') continue;
    if (closing != kNowhere && cell.ends_with('"')) cell = bare(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
  }
  return is_closed;
}

Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  split(line, separator, cells);
  return cells;
}

size_t count_filled(const Cells& cells) {
  return cells.size() - std::ranges::count_if(cells, &std::string_view::empty);
}

std::optional<double> number_in(std::string_view cell, char separator) {
  if (cell.empty()) return std::nullopt;
  double value = 0;
  if (read_plain_number(cell.data(), number_tables(), value) == cell.data() + cell.size()) return value;
  // Where commas part the cells, one in a quoted number may as well group its digits.
  if (separator == ',' && cell.find(',') != kNowhere) return std::nullopt;
  const std::string padded = std::string(cell).append(kTextPadding, '\n');
  const SpelledNumber read = read_number(padded.data(), number_tables());
  if (read.end != padded.data() + cell.size() || read.spelling == Spelling::kNotANumber) return std::nullopt;
  return read.value;
}

std::optional<uint64_t> count_in(const Cells& cells) {
  if (count_filled(cells) != 1) return std::nullopt;
  uint64_t count = 0;
  const auto [end, status] = std::from_chars(cells[0].begin(), cells[0].end(), count);
  return status == std::errc() && end == cells[0].end() ? std::optional(count) : std::nullopt;
}

std::string_view without_comment_mark(std::string_view line) {
  const std::string_view text = line.substr(std::min(line.find_first_not_of(' '), line.size()));
  if (text.starts_with('#')) return text.substr(1);
  return text.starts_with("//") ? text.substr(2) : line;
}

bool may_be_spreadsheet_error(std::string_view cell) {
  if (cell.size() < 2 || cell[0] != '#') return false;
  // #1 and #-2.5 start a point that was commented out.
  const bool starts_like_word = is_letter(cell[1]) || cell[1] == '#' || (cell[1] & 0x80) != 0;
  return starts_like_word &&
         std::ranges::none_of(cell, [](char each) { return is_blank(each) || (each >= 'a' && each <= 'z'); });
}

bool is_spreadsheet_error(std::string_view cell) {
  // Most end in a mark or have a slash. These are the others, and one that people type.
  static constexpr auto kPlain = std::to_array<std::string_view>(
      {"#n/a", "#na", "#nv", "#yok", "#hiÁnyzik", "#nenÍ_k_dispozici", "#nedostupnÝ", "#getting_data"});
  if (!cell.starts_with('#')) return false;
  return (may_be_spreadsheet_error(cell) && cell.find_first_of("!?/") != kNowhere) ||
         std::ranges::find(kPlain, lower_case(cell)) != kPlain.end();
}

}  // namespace meshgauge::table
