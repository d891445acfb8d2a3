#include "io/text_cursor.h"

#include <algorithm>
#include <string>

#include "core/limits.h"
#include "io/faults.h"
#include "io/number.h"
#include "io/text.h"

namespace meshgauge {

TextCursor::TextCursor(std::string_view text, Warnings& warnings, uint64_t first_line)
    : at_(text.data()), end_(text.data() + text.size()), line_(first_line), warnings_(&warnings) {
  while (end_ > at_ && (is_padding(end_[-1]) || is_space(end_[-1]))) --end_;
}

bool TextCursor::has_field() {
  while (is_blank(*at_)) ++at_;
  return at_ < end_ && !is_line_end(*at_) && *at_ != '#';
}

bool TextCursor::seek_field() {
  while (!has_field()) {
    rest_of_line();
    if (at_ >= end_) return false;
    at_ = after_line_end(at_);
    ++line_;
  }
  return true;
}

bool TextCursor::seek_past_remarks() {
  while (seek_field()) {
    if (!is_letter(*at_) || read_number(at_, number_tables()).spelling != Spelling::kNotANumber) return true;
    warnings_->add(ignored_text_warning(rest_of_line(), line_));
  }
  return false;
}

size_t TextCursor::fields_left() const {
  size_t fields = 0;
  for (TextCursor ahead = *this; ahead.has_field(); ahead.word("")) ++fields;
  return fields;
}

std::string_view TextCursor::rest_of_line() {
  while (is_blank(*at_)) ++at_;
  const char* begin = at_;
  while (!is_line_end(*at_)) ++at_;
  const char* end = at_;
  while (end > begin && (is_blank(end[-1]) || is_padding(end[-1]))) --end;
  return {begin, end};
}

std::string_view TextCursor::word(std::string_view what) {
  if (!has_field()) {
    throw Error(ErrorCode::kShortLine, "the line is short: " + std::string(what) + " is missing", line_);
  }
  const char* begin = at_;
  while (at_ < end_ && !is_space(*at_)) ++at_;
  return {begin, at_};
}

double TextCursor::number(std::string_view what) {
  if (!has_field()) word(what);
  const SpelledNumber number = read_number(at_, number_tables());
  if (number.spelling == Spelling::kNotANumber) throw not_a_number(word(what), line_);
  if (number.spelling != Spelling::kNumber && !warnings_->repeat("decimal_comma")) {
    warnings_->add(decimal_comma_warning(line_));
  }
  if (number.spelling == Spelling::kGroupingComma && !first_grouping_comma_) first_grouping_comma_ = line_;
  has_decimal_point_ = has_decimal_point_ || std::find(at_, number.end, '.') != number.end;
  if (first_grouping_comma_ && has_decimal_point_) throw mixed_decimal_marks(first_grouping_comma_);
  at_ = number.end;
  return number.value;
}

uint64_t TextCursor::count(std::string_view what) {
  has_field();
  const char* begin = at_;
  const double value = number(what);
  if (value >= 0 && value < 0x1p63 && value == floor(value)) return static_cast<uint64_t>(value);
  throw Error(ErrorCode::kBadNumber, quote({begin, at_}) + " can't be " + std::string(what), line_);
}

uint32_t TextCursor::index_below(uint64_t vertices) {
  has_field();
  const char* begin = at_;
  const uint32_t index = as_index(number("a vertex index of the face"), vertices);
  if (index == kNone) throw index_out_of_range({begin, at_}, vertices, line_);
  return index;
}

double TextCursor::coordinate(bool may_be_missing) {
  has_field();
  const char* begin = at_;
  const double value = number("a coordinate");
  if (!is_in_range(value) && (is_finite(value) || !may_be_missing)) {
    throw coordinate_out_of_range("the coordinate " + quote({begin, at_}), value, line_);
  }
  return value;
}

}  // namespace meshgauge
