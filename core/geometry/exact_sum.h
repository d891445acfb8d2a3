// The sign of a sum of products of doubles, with no rounding, overflow or underflow.
#pragma once

#include "core/geometry/host_device.h"

namespace meshgauge {

// One wide integer in 32-bit digits. Each digit has 64 bits of room, so carries can wait until the end.
class ExactSum {
 public:
  // Each factor must be below 2^180, as differences of coordinates are.
  MG_HD_CALLED void add_product(double x, double y, double z) {
    const Binary a(x);
    const Binary b(y);
    const Binary c(z);
    const uint64_t low = a.mantissa * b.mantissa;
    const uint64_t high = multiply_high(a.mantissa, b.mantissa);
    const int place = a.exponent + b.exponent + c.exponent;
    const int sign = sign_of(x) * sign_of(y) * sign_of(z);
    add_word(low * c.mantissa, place, sign);
    add_word(multiply_high(low, c.mantissa), place + 64, sign);
    add_word(high * c.mantissa, place + 64, sign);
    add_word(multiply_high(high, c.mantissa), place + 128, sign);
  }

  MG_HD int sign() const {
    int64_t carry = 0;
    bool has_digits = false;
    for (int digit = first_; digit < end_; ++digit) {
      carry += digits_[digit];
      has_digits = has_digits || (carry & kDigitMask) != 0;
      carry >>= 32;
    }
    if (carry < 0) return -1;
    return carry > 0 || has_digits ? 1 : 0;
  }

 private:
  static constexpr int64_t kDigitMask = 0xFFFFFFFF;
  static constexpr int kDigits = (3 * (1022 + 180) + 128) / 32 + 3;

  // A magnitude, as mantissa * 2^(exponent - 1074).
  struct Binary {
    MG_HD explicit Binary(double value) {
      const auto bits = bits_as<uint64_t>(fabs(value));
      exponent = greater(static_cast<int>(bits >> 52) - 1, 0);
      mantissa = bits - (static_cast<uint64_t>(exponent) << 52);
    }

    uint64_t mantissa;
    int exponent;
  };

  MG_HD void add_word(uint64_t word, int place, int64_t sign) {
    const int digit = place / 32;
    const int shift = place % 32;
    MG_ASSERT(digit + 3 <= kDigits);
    // Only the digits that are used get cleared.
    if (first_ == end_) first_ = end_ = digit;
    while (first_ > digit) digits_[--first_] = 0;
    while (end_ < digit + 3) digits_[end_++] = 0;
    const uint64_t above = word >> (32 - shift);
    digits_[digit] += sign * static_cast<int64_t>((word << shift) & kDigitMask);
    digits_[digit + 1] += sign * static_cast<int64_t>(above & kDigitMask);
    digits_[digit + 2] += sign * static_cast<int64_t>(above >> 32);
  }

  int64_t digits_[kDigits];
  int first_ = 0;
  int end_ = 0;
};

// A difference as its rounded value and what rounding lost (Knuth's two-sum).
struct ExactDifference {
  MG_HD ExactDifference(double a, double b) {
    parts[0] = a - b;
    const double taken = a - parts[0];
    parts[1] = (a - (parts[0] + taken)) + (taken - b);
  }

  // How many of the parts aren't zero.
  MG_HD int size() const { return (parts[0] != 0 ? 1 : 0) + (parts[1] != 0 ? 1 : 0); }

  double parts[2];
};

// Differences of nearby or single-precision coordinates have one part, so this is mostly one product.
MG_HD_CALLED void add_product(ExactSum& sum, ExactDifference x, ExactDifference y, ExactDifference z) {
  for (int i = 0; i < x.size(); ++i) {
    for (int j = 0; j < y.size(); ++j) {
      for (int k = 0; k < z.size(); ++k) sum.add_product(x.parts[i], y.parts[j], z.parts[k]);
    }
  }
}

}  // namespace meshgauge
