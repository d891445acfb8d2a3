#pragma once

#include <string_view>

#include "core/error.h"

namespace meshgauge::meshopt {

inline Error damaged(const std::string& why) {
  return {ErrorCode::kCorrupt, "the meshopt data is damaged: " + why};
}

// The bytes of a stream that are yet to be decoded.
class Bytes {
 public:
  explicit Bytes(std::string_view bytes) : rest_(bytes) {}

  const uint8_t* take(size_t count) {
    const std::string_view taken = checked(count).substr(0, count);
    rest_.remove_prefix(count);
    return reinterpret_cast<const uint8_t*>(taken.data());
  }

  const uint8_t* take_from_end(size_t count) {
    const std::string_view taken = checked(count).substr(rest_.size() - count);
    rest_.remove_suffix(count);
    return reinterpret_cast<const uint8_t*>(taken.data());
  }

  uint8_t byte() { return *take(1); }

  // Seven bits to a byte, the lowest first.
  uint32_t varint() {
    uint32_t value = 0;
    for (int shift = 0; shift < 32; shift += 7) {
      const uint32_t next = byte();
      value |= (next & 0x7F) << shift;
      if (next < 0x80) return value;
    }
    throw damaged("a number has more than five bytes");
  }

  void expect_end() const {
    if (!rest_.empty()) throw damaged("it holds more than its count says");
  }

 private:
  std::string_view checked(size_t count) const {
    if (count > rest_.size()) throw damaged("it holds less than its count says");
    return rest_;
  }

  std::string_view rest_;
};

// 0, 1, 2, 3 stand for 0, -1, 1, -2.
inline uint32_t from_zigzag(uint32_t code) { return (code >> 1) ^ (0 - (code & 1)); }

}  // namespace meshgauge::meshopt
