// Distances from the solid on a lattice, which are quick to look up but only approximate.
#pragma once

#include "algorithms/collision/request.h"
#include "core/geometry/box.h"

namespace meshgauge {

class DistanceGrid {
 public:
  // One that tells distances of `depth` well enough, unless that takes too many points.
  static double spacing_for(const Box& box, double depth);

  DistanceGrid(const DistanceField& field, const Box& box, double spacing);

  double spacing() const { return spacing_; }

  // Whether a segment between two points of the surface gets farther from the solid than `depth`.
  bool strays(Vec3 from, Vec3 to, double depth) const;

 private:
  float at(std::array<float, 3> place) const;

  Vec3 origin_;
  double spacing_;
  std::array<int, 3> counts_{};
  std::vector<float> distances_;  // In spacings.
};

}  // namespace meshgauge
