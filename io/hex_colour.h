#pragma once

#include <charconv>

#include "mesh/appearance.h"

namespace meshgauge {

// RRGGBB or RRGGBBAA, with or without a # before it.
inline std::optional<Rgba> read_hex_colour(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  uint32_t bits = 0;
  if ((text.size() != 6 && text.size() != 8) ||
      std::from_chars(text.begin(), text.end(), bits, 16).ptr != text.end())
    return std::nullopt;
  if (text.size() == 6) bits = bits << 8 | 0xFF;
  const auto level = [&](int shift) -> double { return bits >> shift & 0xFF; };
  return Rgba::from_levels({level(24), level(16), level(8)}, level(0), 255);
}

}  // namespace meshgauge
