// Scanning text eight bytes at a time, on the host and the device.
#pragma once

#include "core/geometry/host_device.h"

namespace meshgauge {

// Scanners check no bounds. Instead every text is followed by this many '\n'.
inline constexpr size_t kTextPadding = 128;

inline constexpr uint64_t kEachByte = 0x0101010101010101;
inline constexpr uint64_t kHighBits = 0x80 * kEachByte;

MG_HD bool is_digit(char c) { return static_cast<uint8_t>(c - '0') < 10; }
MG_HD bool is_letter(char c) { return static_cast<uint8_t>((c | 0x20) - 'a') < 26; }
MG_HD bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
MG_HD bool is_line_end(char c) { return c == '\n' || c == '\r'; }
MG_HD bool is_space(char c) { return c == ' ' || static_cast<uint8_t>(c - '\t') <= '\r' - '\t'; }
MG_HD bool is_padding(char c) { return c == '\0' || c == '\x1A'; }

// Eight bytes from any address, the first one lowest.
MG_HD uint64_t load_word(const char* at) {
#ifdef __CUDA_ARCH__
  const unsigned skipped = reinterpret_cast<uintptr_t>(at) % 8;
  const auto* words = reinterpret_cast<const uint64_t*>(at - skipped);
  return skipped == 0 ? words[0] : (words[0] >> (8 * skipped)) | (words[1] << (64 - 8 * skipped));
#else
  uint64_t word;
  memcpy(&word, at, sizeof word);
  return word;
#endif
}

// Bit i is set if byte i of `word` is `c`.
MG_HD uint64_t bytes_equal_to(uint64_t word, char c) {
  const uint64_t difference = word ^ (kEachByte * static_cast<uint8_t>(c));
  const uint64_t zeros = ~(((difference & ~kHighBits) + ~kHighBits) | difference) & kHighBits;
  return (zeros >> 7) * 0x0102040810204080 >> 56;
}

// The first byte from `at` on that is '\r' or lower.
MG_HD const char* find_control(const char* at) {
  for (;; at += 8) {
    const uint64_t word = load_word(at);
    const uint64_t found = (word - kEachByte * ('\r' + 1)) & ~word & kHighBits;
    if (found != 0) return at + trailing_zeros(found) / 8;
  }
}

// `at` must be on a line end. CRLF is one.
MG_HD const char* after_line_end(const char* at) {
  if (at[0] == '\n') return at + 1;
  return at[1] == '\n' ? at + 2 : at + 1;
}

}  // namespace meshgauge
