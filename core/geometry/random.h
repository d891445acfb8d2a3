#pragma once

#include "core/geometry/hash.h"

namespace meshgauge {

// SplitMix64 by counter: draw n of a seed is the same wherever, and in whatever order, it is computed.
MG_HD uint64_t random_bits(uint64_t seed, uint64_t draw) {
  return mix(mix(seed + kGoldenRatioBits) + kGoldenRatioBits * (draw + 1));
}

// In [0, 1).
MG_HD double random_fraction(uint64_t seed, uint64_t draw) {
  return static_cast<double>(static_cast<int64_t>(random_bits(seed, draw) >> 11)) * 0x1p-53;
}

// Uniform in the triangle (0, 0), (1, 0), (0, 1). Uses draws `draw` and `draw` + 1.
MG_HD Vec2 random_in_triangle(uint64_t seed, uint64_t draw) {
  const Vec2 point{random_fraction(seed, draw), random_fraction(seed, draw + 1)};
  return point.x + point.y > 1 ? Vec2{1 - point.x, 1 - point.y} : point;
}

}  // namespace meshgauge
