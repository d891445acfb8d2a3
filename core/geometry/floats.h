// Single precision, as some formats have it.
#pragma once

#include <array>

#include "core/geometry/vector.h"

namespace meshgauge {

using FloatVector = std::array<float, 3>;

inline FloatVector as_floats(Vec3 vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

inline Vec3 rounded_to_floats(Vec3 vector) { return vector_from(as_floats(vector).data()); }

}  // namespace meshgauge
