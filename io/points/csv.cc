// A table of text whose header names the columns x, y and z, or that has just those three.
#include <fmt/format.h>

#include <array>

#include "core/limits.h"
#include "io/faults.h"
#include "io/head.h"
#include "io/number.h"
#include "io/points/points.h"
#include "io/text.h"

namespace meshgauge {
namespace {

// A space stands for any run of blanks.
char separator_of(std::string_view line) {
  for (const char separator : {'\t', ';', ','}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

void split(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  bool is_quoted = false;
  for (size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') is_quoted = !is_quoted;
    if (at < line.size() && (is_quoted || line[at] != separator)) continue;
    std::string_view cell = trimmed(line.substr(start, at - start));
    start = at + 1;
    if (cell.empty() && separator == ' ') continue;
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"'))
      cell = trimmed(cell.substr(1, cell.size() - 2));
    cells.push_back(cell);
  }
}

// NumPy starts a header with the first, and CloudCompare with the second.
std::string_view without_comment_mark(std::string_view line) {
  if (line.starts_with('#')) return line.substr(1);
  return line.starts_with("//") ? line.substr(2) : line;
}

// ParaView has Points:0, and a measuring program X (mm).
bool names_axis(std::string_view cell, size_t axis) {
  const std::string name = lower_case(trimmed(cell.substr(0, cell.find_first_of("(["))));
  return name == std::string(1, "xyz"[axis]) || name == fmt::format("points:{}", axis);
}

class PointTable {
 public:
  void add(std::string_view line, uint64_t number) {
    const bool is_comment = without_comment_mark(line).size() < line.size();
    if (trimmed(line).empty()) return;
    if (is_comment && width_ > 0) return refuse_if_row(line, number);
    if (width_ == 0 && take_as_header(without_comment_mark(line), is_comment, number)) return;
    split(line, separator_, cells_);
    if (std::ranges::all_of(cells_, &std::string_view::empty)) return;  // A spreadsheet's blank row.
    if (cells_.size() != width_) {
      throw Error(ErrorCode::kShortLine,
                  fmt::format("the line has {} values, but the table has {} columns", cells_.size(), width_),
                  number);
    }
    if (!has_header_ && points.size() == 1 && points[0] == Vec3{0, 1, 2} && !has_point_ &&
        std::ranges::all_of(cells_,
                            [](std::string_view cell) { return cell.find('.') != std::string_view::npos; })) {
      throw Error(
          ErrorCode::kSyntax,
          "0, 1, 2 may be a point, or the header that pandas writes; put x, y, z above it or in its place",
          number - 1);
    }
    check_limit(points.size() + 1, limits::kVertices, "points", number);
    points.push_back({coordinate(0, number), coordinate(1, number), coordinate(2, number)});
  }

  HostBuffer<Vec3> points;

 private:
  // Such as one whose first column has the names #1 and #2.
  void refuse_if_row(std::string_view comment, uint64_t number) {
    split(comment, separator_, cells_);
    if (cells_.size() != width_ ||
        !std::ranges::all_of(columns_, [&](size_t column) { return number_in(cells_[column]).has_value(); }))
      return;
    throw Error(ErrorCode::kSyntax,
                "the line starts like a comment, but has a point; remove it, or quote its first value",
                number);
  }

  // False for a first line that is a point.
  bool take_as_header(std::string_view line, bool is_comment, uint64_t number) {
    separator_ = separator_of(trimmed(line));
    split(line, separator_, cells_);
    for (size_t axis = 0; axis < 3; ++axis) {
      columns_.at(axis) =
          std::ranges::find_if(cells_, [&](std::string_view cell) { return names_axis(cell, axis); }) -
          cells_.begin();
    }
    const bool names_all = std::ranges::max(columns_) < cells_.size();
    if (!names_all && is_comment) return true;
    width_ = cells_.size();
    has_header_ = names_all;
    if (names_all) return true;
    if (width_ != 3 || std::ranges::any_of(cells_, [&](std::string_view cell) { return !number_in(cell); })) {
      throw Error(ErrorCode::kSyntax,
                  "the table needs a header that names the columns x, y and z, such as 'x y z nx ny nz', or "
                  "else just three numbers in a line",
                  number);
    }
    columns_ = {0, 1, 2};
    return false;
  }

  std::optional<double> number_in(std::string_view cell) {
    padded_.assign(cell).append(kTextPadding, '\n');
    const SpelledNumber read = read_number(padded_.data(), number_tables());
    // Where commas part the cells, one in a quoted number may as well group its digits.
    const bool is_unclear = separator_ == ',' && cell.find(',') != std::string_view::npos;
    const bool is_whole_cell = !cell.empty() && read.end == padded_.data() + cell.size();
    return is_whole_cell && !is_unclear && read.spelling != Spelling::kNotANumber ? std::optional(read.value)
                                                                                  : std::nullopt;
  }

  double coordinate(size_t axis, uint64_t line) {
    const std::string_view cell = cells_[columns_.at(axis)];
    const std::optional<double> value = number_in(cell);
    if (!value) throw not_a_number(cell, line);
    if (!is_in_range(*value)) throw coordinate_out_of_range(quote(cell), *value, line);
    has_comma_ = has_comma_ || cell.find(',') != std::string_view::npos;
    has_point_ = has_point_ || cell.find('.') != std::string_view::npos;
    if (has_comma_ && has_point_) throw mixed_decimal_marks(line);
    return *value;
  }

  char separator_ = ',';
  bool has_header_ = false;
  size_t width_ = 0;
  std::array<size_t, 3> columns_{};
  std::vector<std::string_view> cells_;
  std::string padded_;
  bool has_comma_ = false;
  bool has_point_ = false;
};

}  // namespace

HostBuffer<Vec3> read_csv_points(const Source& source) {
  const HostBuffer<char> bytes = source.read_all();
  std::string_view text = without_padding({bytes.data(), bytes.size()});
  if (has_control_bytes(text.substr(0, 1024))) {
    throw Error(ErrorCode::kNotAMesh, "the file holds binary data that is no .npy array");
  }
  PointTable table;
  for (uint64_t number = 1; !text.empty(); ++number) {
    const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
    table.add(line, number);
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(1, text.size()));
  }
  return std::move(table.points);
}

}  // namespace meshgauge
