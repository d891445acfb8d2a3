// Hashes for tables and the fingerprint. Stored fingerprints depend on every constant here.
#pragma once

#include "core/geometry/vector.h"

namespace meshgauge {

// The SplitMix64 finaliser (Steele, Lea and Flood, 2014): a bijection that spreads every bit.
MG_HD uint64_t mix(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31);
}

inline constexpr uint64_t kGoldenRatioBits = 0x9E3779B97F4A7C15;

MG_HD uint64_t hash_in_order(uint64_t first, uint64_t second, uint64_t third) {
  return mix(mix(mix(kGoldenRatioBits + first) + second) + third);
}

// Equal positions hash alike: -0 counts as 0.
MG_HD uint64_t hash_position(Vec3 p) {
  return hash_in_order(bits_as<uint64_t>(without_negative_zero(p.x)),
                       bits_as<uint64_t>(without_negative_zero(p.y)),
                       bits_as<uint64_t>(without_negative_zero(p.z)));
}

// The same promise in a third of the steps, for a table. Nothing that is stored depends on it.
MG_HD uint64_t quick_hash_position(Vec3 p) {
  // A coordinate that was a float ends in zeros, and a product carries bits only upward.
  const auto folded = [](double coordinate) {
    const auto bits = bits_as<uint64_t>(without_negative_zero(coordinate));
    return bits ^ (bits >> 29);
  };
  return mix(folded(p.x) * kGoldenRatioBits + folded(p.y) * 0xD1B54A32D192ED03 + folded(p.z));
}

}  // namespace meshgauge
