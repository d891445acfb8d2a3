// The eigenvalues and eigenvectors of a symmetric matrix, by Jacobi's rotations.
#pragma once

#include <algorithm>
#include <utility>

#include "core/geometry/moments.h"

namespace meshgauge {

// Of a direction and its opposite, the one whose largest component is positive.
inline Vec3 canonical_direction(Vec3 axis) {
  return max_component(axis) == max_component(abs_components(axis)) ? axis : axis * -1;
}

// With the same first two lines.
inline Axes right_handed(Vec3 first, Vec3 second) {
  return {canonical_direction(first), canonical_direction(second),
          cross(canonical_direction(first), canonical_direction(second))};
}

struct PrincipalAxes {
  Vec3 values;  // Ascending.
  Axes axes;    // Of unit length, and right-handed.

  static PrincipalAxes of(const Matrix& matrix) {
    constexpr int kSweeps = 10;  // Each one squares the error.
    const Axes map{matrix[0], matrix[1], matrix[2]};
    const auto entry = [&](Vec3 u, Vec3 v) { return dot(u, map(v)); };
    Matrix axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int turn = 0; turn < 3 * kSweeps; ++turn) {
      Vec3& u = axes.at(turn % 3);
      Vec3& v = axes.at((turn + 1) % 3);
      // Rounding noise would turn the axes of equal values at random.
      if (fabs(entry(u, v)) <= 0x1p-50 * (fabs(entry(u, u)) + fabs(entry(v, v)))) continue;
      const double ratio = (entry(v, v) - entry(u, u)) / (2 * entry(u, v));
      const double tangent = copysign(1.0, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
      v = normalized(v + std::exchange(u, normalized(u - v * tangent)) * tangent);
    }
    std::ranges::stable_sort(axes, {}, [&](Vec3 axis) { return entry(axis, axis); });
    return {{entry(axes[0], axes[0]), entry(axes[1], axes[1]), entry(axes[2], axes[2])},
            right_handed(axes[0], axes[1])};
  }
};

}  // namespace meshgauge
