// Reads all the numbers of a plain line at once, with AVX2. These are short cuts: each declines what it isn't
// sure of, and the grammar alone defines a format.
#pragma once

#include <immintrin.h>

#include <array>
#include <string_view>

#include "core/instructions.h"
#include "io/lines/sink.h"
#include "io/scan.h"

#define MG_AVX2_INLINE MG_AVX2 inline __attribute__((always_inline))

namespace meshgauge::lines {

// So many digits, and their power of ten, are exact in a double. One division then rounds correctly.
inline constexpr size_t kMaxDigits = 15;

struct DecimalTables {
  // By the digits before and after the point: a shuffle that drops the point and pads to 16 digits with
  // zeros.
  alignas(16) std::array<int8_t, 16> shuffles[kMaxDigits + 1][kMaxDigits + 1];
  // By the sign and the digits after the point.
  double divisors[2][kMaxDigits + 1];
};

constexpr DecimalTables make_decimal_tables() {
  DecimalTables tables{};
  double power = 1;
  for (size_t after = 0; after <= kMaxDigits; ++after, power *= 10) {
    tables.divisors[0][after] = power;
    tables.divisors[1][after] = -power;
    for (size_t before = 0; before + after <= kMaxDigits; ++before) {
      auto& shuffle = tables.shuffles[before][after];
      shuffle.fill(-1);
      for (size_t digit = 0; digit < before + after; ++digit) {
        shuffle[16 - before - after + digit] = static_cast<int8_t>(digit < before ? digit : digit + 1);
      }
    }
  }
  return tables;
}

inline constexpr DecimalTables kDecimals = make_decimal_tables();

MG_AVX2_INLINE __m256i load_32(const char* at) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
}
MG_AVX2_INLINE __m128i load_16(const void* at) { return _mm_loadu_si128(static_cast<const __m128i*>(at)); }
MG_AVX2_INLINE uint64_t bits_of(__m256i matches) {
  return static_cast<uint32_t>(_mm256_movemask_epi8(matches));
}

MG_AVX2_INLINE __m256i without_ascii_zero(__m256i text) {
  return _mm256_xor_si256(text, _mm256_set1_epi8('0'));
}

// Sets the high bit of each byte that is over 9.
MG_AVX2_INLINE __m256i mark_non_digits(__m256i digits) {
  return _mm256_adds_epu8(digits, _mm256_set1_epi8(0x80 - 10));
}

// Each eight digits become a 32-bit number. Each half of the result has two from that half of `a`, and then
// two from `b`.
MG_AVX2_INLINE __m256i values_of_digits(__m256i a, __m256i b) {
  const __m256i tens = _mm256_set1_epi16(0x0100 | 10);
  const __m256i hundreds = _mm256_set1_epi32(0x1'0000 | 100);
  return _mm256_madd_epi16(_mm256_packus_epi32(_mm256_madd_epi16(_mm256_maddubs_epi16(a, tens), hundreds),
                                               _mm256_madd_epi16(_mm256_maddubs_epi16(b, tens), hundreds)),
                           _mm256_set1_epi32(0x1'0000 | 10'000));
}

// Removes the lowest bit that is set, and returns its place: 64 if there is none.
MG_AVX2_INLINE size_t take_lowest(uint64_t& bits) {
  const size_t place = _tzcnt_u64(bits);
  bits = _blsr_u64(bits);
  return place;
}

MG_AVX2_INLINE const char* next_line(const char* at) {
  if (*at == '\n') [[likely]]
    return at + 1;
  if (*at == ' ') ++at;
  return is_line_end(*at) ? after_line_end(at) : nullptr;
}

// Two or three numbers such as -12.5, with one space between them.
template <size_t kCount>
MG_AVX2_INLINE const char* read_decimals(const char* at, Vec3& values) {
  const __m256i first = load_32(at);
  const __m256i second = load_32(at + 32);
  const __m256i visible = _mm256_set1_epi8(' ' + 1);
  const __m256i point = _mm256_set1_epi8('.');
  uint64_t ends = bits_of(_mm256_cmpgt_epi8(visible, first)) | bits_of(_mm256_cmpgt_epi8(visible, second))
                                                                   << 32;
  uint64_t points = bits_of(_mm256_cmpeq_epi8(first, point)) | bits_of(_mm256_cmpeq_epi8(second, point))
                                                                   << 32;

  __m128i digits[3]{};
  double divisors[3] = {1, 1, 1};
  size_t start = 0;
#pragma GCC unroll 3
  for (size_t number = 0; number < kCount; ++number) {
    const size_t negative = at[start] == '-' ? 1 : 0;
    const size_t middle = take_lowest(points);
    const size_t end = take_lowest(ends);
    const size_t before = middle - start - negative;
    const size_t after = end - middle - 1;
    if ((before | after) > kMaxDigits || before + after - 1 >= kMaxDigits) return nullptr;
    if (number + 1 < kCount && at[end] != ' ') return nullptr;
    digits[number] = _mm_shuffle_epi8(_mm_xor_si128(load_16(at + start + negative), _mm_set1_epi8('0')),
                                      load_16(kDecimals.shuffles[before][after].data()));
    divisors[number] = kDecimals.divisors[negative][after];
    start = end + 1;
  }
  const __m256i x_and_z = _mm256_set_m128i(digits[2], digits[0]);
  const __m256i y = _mm256_zextsi128_si256(digits[1]);
  if (bits_of(mark_non_digits(_mm256_max_epu8(x_and_z, y))) != 0) return nullptr;

  // The upper eight digits of x, y and z, and then the lower eight.
  const __m256i halves =
      _mm256_permutevar8x32_epi32(values_of_digits(x_and_z, y), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
  const __m256d mantissas = _mm256_cvtepi32_pd(_mm256_castsi256_si128(halves)) * 1e8 +
                            _mm256_cvtepi32_pd(_mm256_extracti128_si256(halves, 1));
  const __m256d numbers = mantissas / _mm256_setr_pd(divisors[0], divisors[1], divisors[2], 1);
  values = {numbers[0], numbers[1], numbers[2]};
  return at + start - 1;
}

// The first four runs of digits, each ended by any one other byte.
struct Runs {
  MG_AVX2_INLINE explicit Runs(const char* at) {
    uint64_t others = bits_of(mark_non_digits(without_ascii_zero(load_32(at)))) | ~uint64_t{0} << 32;
    int64_t words[4];
    int64_t shifts[4];
    size_t start = 0;
#pragma GCC unroll 4
    for (size_t run = 0; run < 4; ++run) {
      const size_t end = take_lowest(others);
      words[run] = static_cast<int64_t>(load_word(at + start));
      shifts[run] = static_cast<int64_t>(8 - (end - start));
      ends[run] = at + end;
      start = end + 1;
    }
    // A shift that is negative or of a whole word gives 0.
    const __m256i digits = _mm256_sllv_epi64(
        without_ascii_zero(_mm256_setr_epi64x(words[0], words[1], words[2], words[3])),
        _mm256_slli_epi64(_mm256_setr_epi64x(shifts[0], shifts[1], shifts[2], shifts[3]), 3));
    const __m256i numbers = values_of_digits(digits, digits);
    const __m128i high = _mm256_extracti128_si256(numbers, 1);
    values[0] = _mm256_extract_epi32(numbers, 0);
    values[1] = _mm256_extract_epi32(numbers, 1);
    values[2] = _mm_extract_epi32(high, 0);
    values[3] = _mm_extract_epi32(high, 1);
  }

  const char* ends[4];
  Index values[4];  // 0 for a run that is empty or over eight digits, so that 0 always means to decline.
};

// short_cut(at, end) returns the first line that it declines. grammar(text) parses the lines that start in
// that text, and returns where the next one starts.
template <class ShortCut, class Grammar>
void parse_with_short_cut(std::string_view text, Instructions instructions, const ShortCut& short_cut,
                          const Grammar& grammar) {
  // While no line is plain, as with 17 digits, the grammar takes ever longer stretches between two tries.
  constexpr size_t kLongestStretch = 4096;
  const char* at = text.data();
  const char* end = at + text.size();
  for (size_t stretch = 1; at < end;) {
    const char* odd = instructions == Instructions::kAvx2 ? short_cut(at, end) : at;
    if (odd >= end) return;
    stretch = odd == at ? lesser(4 * stretch, kLongestStretch) : 1;
    at = grammar(std::string_view(odd, lesser<size_t>(stretch, end - odd)));
  }
}

}  // namespace meshgauge::lines
