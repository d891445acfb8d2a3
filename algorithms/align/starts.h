// The poses that refinement starts from.
#pragma once

#include "algorithms/align/icp.h"
#include "algorithms/align/sample_grid.h"

namespace meshgauge {

class Starts {
 public:
  // `scale` is that of the poses, where nothing else says.
  Starts(const Side& moving, const Side& fixed, double scale, bool may_mirror)
      : moving_(moving), fixed_(fixed), scale_(scale), may_mirror_(may_mirror) {}

  // Where it lies, shifted to the centroid, triangle onto triangle, and principal axes onto principal axes.
  std::vector<Fit> plain() const;

  // Triangles onto others of the same shape. An edit mostly leaves many as they were.
  std::vector<Fit> by_congruent_triangles(bool may_scale) const;

  // All 24 ways to lay the principal axes onto each other, since an edit may have changed their order.
  std::vector<Fit> by_any_axes() const;

  // With the axes of spin on each other, either way round. None unless both sides have one.
  std::vector<Fit> by_spinning() const;

  // One point of the moving side on each of many of the fixed one, normal on normal, at each spin. That needs
  // no centroid and no axes, and so works for a part of a surface. Returns the most promising.
  std::vector<Fit> by_anchor(std::span<const SurfacePoint> moving, size_t anchor, const SampleGrid& fixed,
                             double scale) const;

  // Poses that fit nearly as well as this one if the sides are nearly symmetric: its quarter and half
  // turns, and its spins in fine steps.
  std::vector<Fit> turns_of(const Fit& fit) const;
  std::vector<Fit> spins_of(const Fit& fit) const;

 private:
  // The pose that takes one frame to the other, and its mirror image if that is allowed.
  void add(std::vector<Fit>& fits, const Axes& from, const Axes& to, double handicap) const;
  void add_by_triangles(std::vector<Fit>& fits) const;

  const Side& moving_;
  const Side& fixed_;
  double scale_;
  bool may_mirror_;
};

}  // namespace meshgauge
