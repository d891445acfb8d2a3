#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string>

#include "mesh/appearance.h"

namespace meshgauge {

// One record of numbers: as a line of text that reads back exactly, or as little-endian bytes. It is gathered
// in a small buffer, since appending each number to the output by itself would take as long as formatting it.
class RecordWriter {
 public:
  RecordWriter(std::string& bytes, bool as_text) : bytes_(bytes), as_text_(as_text) {}
  RecordWriter(const RecordWriter&) = delete;
  RecordWriter& operator=(const RecordWriter&) = delete;
  ~RecordWriter() = default;

  // A line that starts with a few letters.
  RecordWriter(std::string& text, std::string_view keyword) : RecordWriter(text, true) {
    at_ = std::ranges::copy(keyword, at_).out;
    *at_++ = ' ';
  }

  template <class Number>
  void add(Number value) {
    make_room();
    if (as_text_) {
      at_ = spell(at_, value + Number{0});  // The sum is never -0.
      *at_++ = ' ';
    } else {
      at_ = static_cast<char*>(mempcpy(at_, &value, sizeof value));
    }
  }

  void add(Vec2 vector) {
    add(vector.x);
    add(vector.y);
  }

  void add(Vec3 vector) {
    for (int axis = 0; axis < 3; ++axis) add(vector[axis]);
  }

  void add(const Rgba& colour, bool with_opacity) {
    const std::array<uint8_t, 4> levels = colour.levels();
    for (const uint8_t level : std::span(levels).first(with_opacity ? 4 : 3)) add(level);
  }

  // In text, joins the last number to the next with this in place of a blank.
  void join_with(std::string_view marks) { at_ = std::ranges::copy(marks, at_ - 1).out; }

  // Nothing is written without it.
  void end() {
    if (as_text_) at_[-1] = '\n';
    flush();
  }

 private:
  static constexpr size_t kLongestAddition = 40;

  template <class Number>
  static char* spell(char* at, Number value);

  void make_room() {
    if (buffer_.end() - at_ < std::ptrdiff_t{kLongestAddition}) flush();
  }

  void flush() {
    bytes_.append(buffer_.data(), at_ - buffer_.data());
    at_ = buffer_.data();
  }

  std::string& bytes_;
  bool as_text_;
  std::array<char, 256> buffer_;
  char* at_ = buffer_.data();
};

}  // namespace meshgauge
