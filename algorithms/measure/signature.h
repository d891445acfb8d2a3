// A descriptor of a surface that no move, turn, mirroring, scaling or tessellation changes.
#pragma once

#include "algorithms/measure/surface_moments.h"

namespace meshgauge {

struct Signature {
  static constexpr size_t kSize = 12;

  // Each is from 0 to 1, and changes by about as much as the surface moves, in radii. Users store them, so
  // their definition is fixed.
  std::array<double, kSize> shape{};
  double radius = 0;
  Vec3 centroid{};

  static Signature of(const SurfaceMoments& moments);

  // How far apart the shapes of two surfaces may be that are within this share of the diagonal of each other.
  // It is a rule of thumb, since no bound on a distance bounds how the area is spread.
  static double reach_for(double share) { return 1e-4 + 6 * share; }

  double distance_to(const Signature& other) const;
};

}  // namespace meshgauge
