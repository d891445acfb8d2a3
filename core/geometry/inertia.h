#pragma once

#include "core/geometry/vector.h"

namespace meshgauge {

// Whether these integrals of x^2, y^2, z^2 and of yz, zx, xy about the centroid could be those of a solid:
// whether their matrix, with `noise` added to its diagonal, has a Cholesky factor.
inline bool are_possible_moments(Vec3 squares, Vec3 products, double noise) {
  const Vec3 diagonal = squares + Vec3{noise, noise, noise};
  if (diagonal.x <= 0) return false;
  const double yy = diagonal.y - products.z / diagonal.x * products.z;
  const double yz = products.x - products.z / diagonal.x * products.y;
  const double zz = diagonal.z - products.y / diagonal.x * products.y;
  return yy > 0 && zz - yz / yy * yz > 0;
}

}  // namespace meshgauge
