// Walks the lines and fields of ASCII STL, PLY and OFF.
#pragma once

#include <string_view>

#include "core/geometry/vector.h"
#include "core/warnings.h"

namespace meshgauge {

class TextCursor {
 public:
  // `text` must be padded, and starts on line `first_line`. '#' starts a comment.
  TextCursor(std::string_view text, Warnings& warnings, uint64_t first_line = 1);

  uint64_t line() const { return line_; }
  const char* position() const { return at_; }

  // Whether this line has another field.
  bool has_field();

  // Moves to the next field, on whatever line. False at the end of the text.
  bool seek_field();

  // How many more fields this line has.
  size_t fields_left() const;

  // Consumes the rest of the line, and returns it without the blanks around it.
  std::string_view rest_of_line();

  // The following consume one field of this line. Without one, they throw that `what` is missing.
  std::string_view word(std::string_view what);
  double number(std::string_view what);
  uint64_t count(std::string_view what);
  uint32_t index_below(uint64_t vertices);
  double coordinate(bool may_be_missing = false);  // A scan marks a missing point as NaN or infinite.
  Vec3 point(bool may_be_missing = false) {
    return {coordinate(may_be_missing), coordinate(may_be_missing), coordinate(may_be_missing)};
  }

  // Skips the lines that start with a word and no number, with a warning. False at the end of the text.
  bool seek_past_remarks();

  void skip(size_t bytes) { at_ += bytes; }

 private:
  const char* at_;
  const char* end_;
  uint64_t line_;
  Warnings* warnings_;
  Line first_grouping_comma_;
  bool has_decimal_point_ = false;
};

}  // namespace meshgauge
