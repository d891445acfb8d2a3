// Decimal text to correctly rounded doubles, on the host and the device.
#pragma once

#include "io/scan.h"

namespace meshgauge {

// Constants can't be shared with device code, so the GPU is sent a copy of this.
struct NumberTables {
  static constexpr int kMinPower = -342;
  static constexpr int kMaxPower = 308;
  static constexpr int kGreatestExactPower = 22;

  uint64_t integer_tens[9];
  double exact_tens[kGreatestExactPower + 1];
  // The leading 128 bits of each power of five: high word, then low.
  uint64_t fives[2 * (kMaxPower - kMinPower + 1)];
};

const NumberTables& number_tables();

// The value of eight digits that have had '0' taken off.
MG_HD uint32_t value_of_digits(uint64_t digits) {
  digits = ((digits * (1 + (10 << 8))) >> 8) & 0x00FF00FF00FF00FF;
  digits = ((digits * (1 + (100 << 16))) >> 16) & 0x0000FFFF0000FFFF;
  return static_cast<uint32_t>((digits * (1 + (10000ULL << 32))) >> 32);
}

// The high bit of each byte that wasn't a digit; exact up to the first such byte.
MG_HD uint64_t non_digits(uint64_t digits) { return ((digits + kEachByte * 0x76) | digits) & kHighBits; }

// Appends the digits at `at` to `value`, which wraps around past 19 of them.
MG_HD const char* append_digits(const char* at, uint64_t& value, const NumberTables& tables) {
  for (;; at += 8) {
    const uint64_t digits = load_word(at) ^ (kEachByte * '0');
    const uint64_t others = non_digits(digits);
    if (others == 0) {
      value = value * 100'000'000 + value_of_digits(digits);
      continue;
    }
    const int last_bit = trailing_zeros(others);
    const int count = last_bit >> 3;
    value = value * tables.integer_tens[count] + value_of_digits((digits << (63 - last_bit)) << 8);
    return at + count;
  }
}

// mantissa * 10^power by the method of Eisel and Lemire ("Number parsing at a gigabyte per second", 2021).
// Declines ties, and results that are not normal doubles. The mantissa must not be 0.
MG_HD bool scale_by_fives(uint64_t mantissa, int64_t power, const NumberTables& tables, double& value) {
  if (power < NumberTables::kMinPower || power > NumberTables::kMaxPower) return false;
  const uint64_t* five = tables.fives + 2 * (power - NumberTables::kMinPower);
  const int shift = leading_zeros(mantissa);
  mantissa <<= shift;
  const uint64_t carried = multiply_high(mantissa, five[1]);
  const uint64_t low = mantissa * five[0] + carried;
  const uint64_t high = multiply_high(mantissa, five[0]) + (low < carried ? 1 : 0);
  const auto top = static_cast<int>(high >> 63);
  const uint64_t half = uint64_t{1} << (9 + top);
  const uint64_t rest = high & (2 * half - 1);
  // The product is off by less than 2 in `low`.
  if ((rest == half && low < 4) || (rest == half - 1 && ~low < 4)) return false;
  const int64_t exponent = ((power * 217706) >> 16) + 1086 + top - shift;  // 217706 / 2^16 is log2(10).
  if (exponent < 1 || exponent > 2045) return false;
  // The mantissa's leading bit, and any carry from rounding, add into the exponent.
  value = bits_as<double>((static_cast<uint64_t>(exponent - 1) << 52) + (high >> (10 + top)) +
                          (rest >= half ? 1 : 0));
  return true;
}

// For more than 19 digits: the first 19 that matter decide, unless one more in the last would round
// otherwise.
MG_HD bool scale_long_digits(const char* at, const char* end, int64_t power, const NumberTables& tables,
                             double& value) {
  uint64_t mantissa = 0;
  bool cut = false;
  for (; at < end; ++at) {
    if (*at == '.') continue;
    if (mantissa < 1'000'000'000'000'000'000) {
      mantissa = mantissa * 10 + (*at - '0');
    } else {
      cut = cut || *at != '0';
      ++power;
    }
  }
  value = 0;
  double above = 0;
  return mantissa == 0 || (scale_by_fives(mantissa, power, tables, value) &&
                           (!cut || (scale_by_fives(mantissa + 1, power, tables, above) && above == value)));
}

// Reads [sign] digits [. digits] [e [sign] digits] and returns its end. Returns null for anything else, and
// for the few values that need long arithmetic; read_rare_number() takes those.
MG_HD const char* read_plain_number(const char* at, const NumberTables& tables, double& value) {
  const uint64_t negative = *at == '-' ? 1 : 0;
  at += negative;
  if (*at == '+' && negative == 0) ++at;
  const char* first = at;
  uint64_t mantissa = 0;
  int64_t power = 0;
  if (is_digit(at[0]) && at[1] == '.') {
    mantissa = *at++ - '0';
  } else {
    at = append_digits(at, mantissa, tables);
  }
  int64_t digits = at - first;
  if (*at == '.') {
    const char* fraction = ++at;
    at = append_digits(at, mantissa, tables);
    power = fraction - at;
    digits -= power;
  }
  const char* last = at;
  if ((*at | 0x20) == 'e') [[unlikely]] {
    const bool downwards = at[1] == '-';
    const char* exponent = at + (downwards || at[1] == '+' ? 2 : 1);
    uint64_t magnitude = 0;
    at = append_digits(exponent, magnitude, tables);
    if (at == exponent || at > exponent + 9) return nullptr;
    power += downwards ? -static_cast<int64_t>(magnitude) : static_cast<int64_t>(magnitude);
  }
  if (digits == 0) return nullptr;
  if (digits > 19) [[unlikely]] {
    if (!scale_long_digits(first, last, power, tables, value)) return nullptr;
  } else if (mantissa >> 53 == 0 && static_cast<uint64_t>(-power) <= NumberTables::kGreatestExactPower) {
    [[likely]] {
      // Both are exact, so the one division rounds correctly (Clinger, 1990).
      value = static_cast<double>(static_cast<int64_t>(mantissa)) / tables.exact_tens[-power];
    }
  } else if (mantissa == 0) {
    value = 0;
  } else if (!scale_by_fives(mantissa, power, tables, value)) {
    return nullptr;
  }
  value = bits_as<double>(bits_as<uint64_t>(value) | (negative << 63));
  return at;
}

enum class Spelling : uint8_t {
  kNumber,
  kDecimalComma,
  kGroupingComma,  // Such as 1,234: a decimal comma, unless the file shows that it uses points.
  kNotANumber,
};

struct SpelledNumber {
  const char* end;  // Of the field, whatever it holds.
  double value;     // NaN if it holds no number.
  Spelling spelling;
};

// Reads a whole field in any spelling: nan, 1.#INF, 1D+2, 0x1p3, 1.0f, 0,5. Host only.
SpelledNumber read_rare_number(const char* at);

// The field at `at`. On the device, rare spellings count as no number, which sends the file to the host.
MG_HD SpelledNumber read_number(const char* at, const NumberTables& tables) {
  double value = 0;
  const char* end = read_plain_number(at, tables, value);
  if (end != nullptr && is_space(*end)) [[likely]] {
    return {end, value, Spelling::kNumber};
  }
#ifdef __CUDA_ARCH__
  while (!is_space(*at)) ++at;
  return {at, 0, Spelling::kNotANumber};
#else
  return read_rare_number(at);
#endif
}

}  // namespace meshgauge
