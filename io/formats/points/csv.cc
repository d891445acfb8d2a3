// The rows of a table of text. Each gives a point or an error, unless no later point could move by its loss.
#include <fmt/format.h>

#include "core/limits.h"
#include "io/faults.h"
#include "io/formats/points/points.h"
#include "io/formats/points/summary_rows.h"
#include "io/formats/points/unnamed_columns.h"
#include "io/head.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge {
namespace table {
namespace {

Error no_coordinate(std::string_view cell, size_t axis, uint64_t line) {
  if (is_spreadsheet_error(cell)) return spreadsheet_error(cell, line);
  if (cell.empty()) {
    return {ErrorCode::kBadNumber, fmt::format("{} is empty, which is not a number", "xyz"[axis]), line};
  }
  const bool may_be_grouped = cell.find(',') != std::string_view::npos && is_digit(cell.back());
  return {ErrorCode::kBadNumber,
          quote(cell) + " is not a number" +
              (may_be_grouped ? "; write it with a decimal point, and without separators for thousands" : ""),
          line};
}

class RowReader {
 public:
  RowReader(const Heading& heading, const TableOptions& options)
      : heading_(heading),
        keeps_rows_(options.keeps_rows),
        lines_(heading.body),
        count_(heading.count),
        summaries_(heading),
        unnamed_(heading, options.is_scan) {}

  HostBuffer<Vec3> read() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      const uint64_t number = lines_.number();
      if (is_comment(*line)) {
        heading_.refuse_if_row(*line, number);
        continue;
      }
      if (!split(*line, heading_.separator, cells_)) take_rest_of_quote(*line);
      add_row(*line, number);
    }
    check_count();
    unnamed_.finish();
    return std::move(points_);
  }

 private:
  // A quoted cell may have line ends. But a ditto mark must not swallow the points up to the next one.
  void take_rest_of_quote(std::string_view first) {
    constexpr int kMaxLines = 50;
    const bool is_point = heading_.is_point(cells_);
    Lines ahead = lines_;
    Cells joined;
    for (int count = 0; count < kMaxLines; ++count) {
      const std::optional<std::string_view> line = ahead.next();
      if (!line) return;
      const bool closes = split({first.begin(), line->end()}, heading_.separator, joined);
      if ((is_point || !closes) && heading_.is_point(cells_of(*line, heading_.separator))) return;
      if (!closes) continue;
      if (!heading_.is_point(joined)) return;
      cells_ = std::move(joined);
      lines_ = ahead;
      return;
    }
  }

  void add_row(std::string_view text, uint64_t line) {
    if (count_filled(cells_) == 0) {
      if (cells_.size() >= 3) note_gap("is empty", line);
      return;
    }
    while (cells_.size() > heading_.width && cells_.back().empty()) cells_.pop_back();
    // A .pts may have several scans, each with its count.
    if (const std::optional<uint64_t> count = count_ ? count_in(cells_) : std::nullopt) {
      check_count();
      count_ = {*count, line};
      points_before_count_ = points_.size();
      return;
    }
    if (cells_.size() != heading_.width) {
      throw Error(ErrorCode::kShortLine,
                  fmt::format("{} has {} value{}, but the table has {} columns", quote(text), cells_.size(),
                              cells_.size() == 1 ? "" : "s", heading_.width),
                  line);
    }
    if (summaries_.is_summary(cells_, line)) return note_gap("sums up others", line);
    add_point(line);
  }

  void add_point(uint64_t line) {
    if (points_.size() == 1) refuse_header_of_pandas(line);
    check_limit(points_.size() + 1, limits::kVertices, "points", line);
    const Vec3 point{coordinate(0, line), coordinate(1, line), coordinate(2, line)};
    if (gap_) throw Error(*gap_);
    points_.push_back(point);
    summaries_.add_point(point);
    unnamed_.add(cells_, line);
  }

  // It is a fault only if a point follows.
  void note_gap(std::string_view what, uint64_t line) {
    if (gap_ || !keeps_rows_) return;
    gap_ =
        Error(ErrorCode::kSyntax,
              fmt::format(
                  "the row {}, so the results after it would not line up with their points; remove it", what),
              line);
  }

  void check_count() const {
    const uint64_t found = points_.size() - points_before_count_;
    if (!count_ || count_->points == found) return;
    throw Error(found < count_->points ? ErrorCode::kTruncated : ErrorCode::kSyntax,
                fmt::format("the line counts {} points, but {} follow", count_->points, found), count_->line);
  }

  void refuse_header_of_pandas(uint64_t line) const {
    const auto has_point = [&](size_t column) { return cells_[column].find('.') != std::string_view::npos; };
    if (heading_.has_header || heading_.count || heading_.columns[0] != 0 || has_point_ ||
        !(points_[0] == Vec3{0, 1, 2}) || !std::ranges::all_of(heading_.columns, has_point)) {
      return;
    }
    throw Error(
        ErrorCode::kSyntax,
        "0, 1, 2 may be a point, or the header that pandas writes; put x, y, z above it or in its place",
        line - 1);
  }

  double coordinate(size_t axis, uint64_t line) {
    const std::string_view cell = cells_[heading_.columns.at(axis)];
    const std::optional<double> value = number_in(cell, heading_.separator);
    if (!value) throw no_coordinate(cell, axis, line);
    if (!is_in_range(*value)) throw coordinate_out_of_range(quote(cell), *value, line);
    has_comma_ = has_comma_ || cell.find(',') != std::string_view::npos;
    has_point_ = has_point_ || cell.find('.') != std::string_view::npos;
    if (has_comma_ && has_point_) throw mixed_decimal_marks(line);
    return *value;
  }

  const Heading& heading_;
  bool keeps_rows_;
  Lines lines_;
  std::optional<StatedCount> count_;
  uint64_t points_before_count_ = 0;
  SummaryRows summaries_;
  UnnamedColumns unnamed_;
  std::optional<Error> gap_;
  Cells cells_;
  HostBuffer<Vec3> points_;
  bool has_comma_ = false;
  bool has_point_ = false;
};

}  // namespace
}  // namespace table

ListedPoints read_csv_points(const Source& source, const TableOptions& options) {
  const HostBuffer<char> bytes = source.read_all();
  const std::string_view text = without_padding({bytes.data(), bytes.size()});
  if (has_control_bytes(text.substr(0, 1024))) {
    throw Error(ErrorCode::kNotAMesh, "the file holds binary data that is no .npy array");
  }
  const table::Heading heading = table::read_heading(text);
  return {table::RowReader(heading, options).read(), heading.unit};
}

}  // namespace meshgauge
