// What a simulator asks of a link's mass and inertia.
#pragma once

#include "core/geometry/principal_axes.h"

namespace meshgauge {

// A point mass passes, and so does a frame without mass. Simulators fuse those with the link that carries
// them.
inline bool is_possible(const Inertial& link) {
  const Vec3 moments = PrincipalAxes::of(link.inertia).values;
  const double rounding = 1e-12 * moments.z;
  return link.mass >= 0 && moments.x >= -rounding && moments.x + moments.y >= moments.z - rounding;
}

// MuJoCo takes anything less for zero.
inline constexpr double kLeastInertia = 1e-14;

inline bool can_move(const Inertial& link) {
  return link.mass > kLeastInertia && PrincipalAxes::of(link.inertia).values.x > kLeastInertia;
}

// Raises the smaller principal moments, until the largest is clearly less than their sum.
inline Inertial made_possible(Inertial link) {
  constexpr double kMargin = 1e-4;
  const auto [values, axes] = PrincipalAxes::of(link.inertia);
  const double largest = greater(max_component(abs_components(values)), 100 * kLeastInertia);
  const double least = greater(kMargin * largest, 10 * kLeastInertia);
  Vec3 moments{greater(values.x, least), greater(values.y, least), largest};
  const double lack = greater(largest * (1 + kMargin) - moments.x - moments.y, 0.0);
  if (lack == 0 && moments == values) return link;
  moments += Vec3{lack, lack, 0} / 2;
  for (int row = 0; row < 3; ++row) {
    link.inertia.at(row) =
        axes.combined({moments.x * axes.x[row], moments.y * axes.y[row], moments.z * axes.z[row]});
  }
  return link;
}

}  // namespace meshgauge
