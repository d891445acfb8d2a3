#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/geometry/length.h"

namespace meshgauge {

enum class Motion : uint8_t { kInPlace, kRigid, kSimilar };
inline constexpr auto kMotionNames = std::to_array<std::string_view>({"none", "rigid", "similar"});

// How one surface may be moved onto another before they are compared.
struct Freedom {
  Motion motion = Motion::kInPlace;
  bool may_mirror = false;
};

// Moving a mesh rounds its coordinates. Surfaces that are this close afterwards count as the same.
inline constexpr Length kAlignedTolerance{0.01, true};

}  // namespace meshgauge
