// Normal deviates from +, *, / and sqrt alone: the maths libraries of the CPU and the GPU round differently.
#pragma once

#include "core/geometry/random.h"

namespace meshgauge {

// For a positive, normal number.
MG_HD double logarithm(double value) {
  constexpr double kLogOfTwo = 0.6931471805599453;  // NOLINT(modernize-use-std-numbers): for the device too.
  constexpr uint64_t kBitsOfRootHalf = 0x3FE6A09E667F3BCD;
  // The value is 2^exponent times a rest between the roots of 1/2 and 2, where the series of artanh is short.
  const int64_t exponent = static_cast<int64_t>(bits_as<uint64_t>(value) - kBitsOfRootHalf) >> 52;
  const auto rest = bits_as<double>(bits_as<uint64_t>(value) - (static_cast<uint64_t>(exponent) << 52));
  const double ratio = (rest - 1) / (rest + 1);
  const double square = ratio * ratio;
  const double tail = 1.0 / 13 + square * (1.0 / 15 + square * (1.0 / 17 + square * (1.0 / 19)));
  const double middle = 1.0 / 7 + square * (1.0 / 9 + square * (1.0 / 11 + square * tail));
  const double series = 1 + square * (1.0 / 3 + square * (1.0 / 5 + square * middle));
  return static_cast<double>(exponent) * kLogOfTwo + 2 * ratio * series;
}

// Three independent ones, by Marsaglia's polar method. It uses as many of the seed's draws as it needs.
MG_HD Vec3 random_gaussian(uint64_t seed) {
  uint64_t draw = 0;
  const auto next_pair = [&] {
    for (;; draw += 2) {
      const Vec2 place{2 * random_fraction(seed, draw) - 1, 2 * random_fraction(seed, draw + 1) - 1};
      const double square = place.x * place.x + place.y * place.y;
      if (square >= 1 || square == 0) continue;
      draw += 2;
      const double factor = sqrt(-2 * logarithm(square) / square);
      return Vec2{place.x * factor, place.y * factor};
    }
  };
  const Vec2 first = next_pair();
  return {first.x, first.y, next_pair().x};
}

}  // namespace meshgauge
