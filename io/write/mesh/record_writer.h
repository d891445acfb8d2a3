#pragma once

#include <span>

#include "io/write/piece_writer.h"
#include "mesh/appearance.h"

namespace meshgauge {

// One record of numbers: as a line of text, or as little-endian bytes.
class RecordWriter {
 public:
  RecordWriter(std::string& bytes, bool as_text) : bytes_(bytes), as_text_(as_text) {}

  template <class Number>
  void add(Number value) {
    if (!as_text_) return append_binary(bytes_, value);
    if constexpr (std::is_integral_v<Number>) {
      append_integer(bytes_, value);
    } else {
      append_number(bytes_, value);
    }
    bytes_ += ' ';
  }

  void add(Vec2 vector) {
    add(vector.x);
    add(vector.y);
  }

  void add(Vec3 vector) {
    if (!as_text_) return append_binary(bytes_, vector);
    for (int axis = 0; axis < 3; ++axis) add(vector[axis]);
  }

  void add(const Rgba& colour, bool with_opacity) {
    const std::array<uint8_t, 4> levels = colour.levels();
    for (const uint8_t level : std::span(levels).first(with_opacity ? 4 : 3)) add(level);
  }

  void end() {
    if (as_text_) bytes_.back() = '\n';
  }

 private:
  std::string& bytes_;
  bool as_text_;
};

}  // namespace meshgauge
