// The records of an ASCII PLY. A number keeps all its digits, whatever type the header gives it.
#pragma once

#include "io/faults.h"
#include "io/formats/ply/header.h"
#include "io/text.h"
#include "io/text_cursor.h"

namespace meshgauge::ply {

// How records lie on lines. Each is a reading of the whole file, which must use up just the lines there are.
enum class LineLayout : uint8_t {
  kOneToALine,
  kWithExtraValues,  // As many for each record of an element.
  kFree,             // A record has lines of its own, or lies within one.
};

class TextRecords {
 public:
  TextRecords(std::string_view text, const Header& header, LineLayout layout, Warnings& warnings)
      : cursor_(text, warnings, header.lines + 1),
        layout_(layout),
        is_cloud_(header.is_cloud()),
        warnings_(warnings) {}

  Line line() const { return cursor_.line(); }
  double coordinate(Scalar /*type*/) { return at_value().coordinate(is_cloud_); }
  double number(Scalar /*type*/) { return at_value().number("a value that the header lists"); }
  uint64_t count(Scalar /*type*/) { return at_value().count("the length of a list"); }
  uint32_t index_below(Scalar /*type*/, uint64_t vertices) { return at_value().index_below(vertices); }

  void begin_record(const Element& element, uint64_t record) {
    if (!cursor_.seek_field()) throw element.cut_short(line());
    if (is_letter(*cursor_.position())) skip_comments(element);
    is_first_record_ = record == 0;
    first_line_ = cursor_.line();
  }

  void end_record(const Element& element) {
    const bool has_more = cursor_.has_field();
    if (layout_ == LineLayout::kWithExtraValues) return skip_extra_values(element);
    if (layout_ == LineLayout::kFree) return end_free_record(element, has_more);
    if (has_more) throw too_many_values(element);
  }

  void end() {
    if (cursor_.seek_past_remarks()) throw more_than_counted(line());
  }

 private:
  TextCursor& at_value() {
    if (layout_ == LineLayout::kFree) cursor_.seek_field();
    return cursor_;
  }

  Error too_many_values(const Element& element) const {
    return {ErrorCode::kCorrupt,
            "the line has more values than the header lists for element " + quote(element.name), line()};
  }

  void skip_comments(const Element& element) {
    while (lower_case(TextCursor(cursor_).word("")) == "comment") {
      warnings_.add(ignored_text_warning(cursor_.rest_of_line(), line()));
      if (!cursor_.seek_field()) throw element.cut_short(line());
    }
  }

  // Under a wrong count, faces would pass for vertices with extra values, but not with as many.
  void skip_extra_values(const Element& element) {
    size_t extra = 0;
    for (; cursor_.has_field(); ++extra) cursor_.number("");
    if (is_first_record_) extra_values_ = extra;
    if (extra != extra_values_) throw too_many_values(element);
    if (extra == 0 || warnings_.repeat("extra_values")) return;
    warnings_.add({"extra_values",
                   "values that the header doesn't list for element " + quote(element.name) + " were ignored",
                   line()});
  }

  // A lost value makes records straddle lines, so that is refused.
  void end_free_record(const Element& element, bool has_more) {
    const bool spans_lines = cursor_.line() != first_line_;
    if (spans_lines && (has_more || shares_line_)) throw too_many_values(element);
    // Without faces to give it away, unlisted colours would pass for further points.
    if (has_more && is_cloud_) throw too_many_values(element);
    shares_line_ = has_more;
    if ((!spans_lines && !has_more) || warnings_.repeat("line_layout")) return;
    warnings_.add(line_layout_warning(first_line_));
  }

  TextCursor cursor_;
  LineLayout layout_;
  bool is_cloud_;
  Warnings& warnings_;
  bool is_first_record_ = true;
  uint64_t first_line_ = 0;  // Of the record.
  bool shares_line_ = false;
  size_t extra_values_ = 0;
};

}  // namespace meshgauge::ply
