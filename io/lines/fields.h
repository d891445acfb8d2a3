#pragma once

#include "core/geometry/vector.h"
#include "io/number.h"

namespace meshgauge::lines {

// Walks the fields of a plain line. After anything else, is_plain() is false and the values mean nothing.
class Fields {
 public:
  MG_HD Fields(const char* at, const NumberTables& tables) : at_(at), tables_(tables) {}

  MG_HD const char* position() const { return at_; }
  MG_HD bool is_plain() const { return is_plain_; }
  MG_HD void require(bool holds) { is_plain_ = is_plain_ && holds; }

  MG_HD bool has_more() {
    while (is_blank(*at_)) ++at_;
    return !is_line_end(*at_);
  }

  MG_HD double number() {
    has_more();
    double value = 0;
    end_field(read_plain_number(at_, tables_, value));
    return value;
  }

  MG_HD Vec3 vector() { return {number(), number(), number()}; }

  // Digits alone, and below INT32_MAX.
  MG_HD uint32_t whole_number() {
    has_more();
    uint64_t value = 0;
    const char* end = append_digits(at_, value, tables_);
    end_field(end > at_ && end <= at_ + 10 && value < INT32_MAX ? end : nullptr);
    return is_plain_ ? static_cast<uint32_t>(value) : 0;
  }

  // Takes the next field if it is this word of up to eight small letters, in either case.
  template <size_t kSize>
  MG_HD bool take(const char (&word)[kSize]) {
    has_more();
    uint64_t letters = 0;
    for (size_t index = 0; index + 1 < kSize; ++index) {
      letters |= static_cast<uint64_t>(word[index]) << (8 * index);
    }
    const uint64_t mask = ~uint64_t{0} >> (8 * (9 - kSize));
    const bool matches =
        ((load_word(at_) | (kEachByte * 0x20)) & mask) == letters && is_space(at_[kSize - 1]);
    if (matches) at_ += kSize - 1;
    return matches;
  }

  MG_HD void skip_to_line_end() {
    while (!is_line_end(*at_)) ++at_;
  }

  // The line must have no more fields.
  MG_HD void next_line() {
    require(!has_more());
    if (is_plain_) at_ = after_line_end(at_);
  }

 private:
  MG_HD void end_field(const char* end) {
    require(end != nullptr && is_space(*end));
    if (is_plain_) at_ = end;
  }

  const char* at_;
  const NumberTables& tables_;
  bool is_plain_ = true;
};

}  // namespace meshgauge::lines
