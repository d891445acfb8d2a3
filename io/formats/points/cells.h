// The lines and cells of a table of text. The text must be padded, and all views point into it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace meshgauge::table {

using Cells = std::vector<std::string_view>;

// A copy remembers the place.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  std::optional<std::string_view> next();

  // Of the line that next() gave last.
  uint64_t number() const { return number_; }

 private:
  std::string_view rest_;
  uint64_t number_ = 0;
};

// A space as `separator` stands for any run of blanks. The cells lose their quotes and the blanks around
// them. Returns false if a quote is never closed, which then counts as an ordinary character.
bool split(std::string_view line, char separator, Cells& cells);
Cells cells_of(std::string_view line, char separator);

size_t count_filled(const Cells& cells);

std::optional<double> number_in(std::string_view cell, char separator);

// The number on a line that has only a whole one.
std::optional<uint64_t> count_in(const Cells& cells);

// NumPy starts a header with #, and CloudCompare with //.
std::string_view without_comment_mark(std::string_view line);
inline bool is_comment(std::string_view line) { return without_comment_mark(line).size() < line.size(); }

// Such as #N/A, #DIV/0! or #WERT!, in any language.
bool is_spreadsheet_error(std::string_view cell);

// Also what only may be one, such as #### or #TODO.
bool may_be_spreadsheet_error(std::string_view cell);

}  // namespace meshgauge::table
