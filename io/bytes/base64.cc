#include "io/bytes/base64.h"

#include <array>

#include "io/scan.h"

namespace meshgauge {

std::optional<HostBuffer<char>> decode_base64(std::string_view text) {
  std::array<int, 256> values{};
  values.fill(-1);
  int next = 0;
  for (const char digit :
       std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
    values[static_cast<uint8_t>(digit)] = next++;
  }
  HostBuffer<char> bytes;
  bytes.reserve(text.size() / 4 * 3 + 3);
  uint32_t bits = 0;
  int bit_count = 0;
  for (const char digit : text.substr(0, text.find('='))) {
    if (is_space(digit)) continue;
    const int value = values[static_cast<uint8_t>(digit)];
    if (value < 0) return std::nullopt;
    bits = bits << 6 | static_cast<uint32_t>(value);
    bit_count += 6;
    if (bit_count >= 8) bytes.push_back(static_cast<char>(bits >> (bit_count -= 8)));
  }
  return bytes;
}

}  // namespace meshgauge
