// Whether a triangle touches an AABB, decided exactly. It is the separating axis test in the form of Schwarz
// and Seidel, "Fast parallel surface and solid voxelization on GPUs" (2010), with robust predicates.
#pragma once

#include "core/geometry/predicates.h"

namespace meshgauge {

class TriangleAgainstBoxes {
 public:
  MG_HD explicit TriangleAgainstBoxes(const Facet& facet) : plane_(facet), bounds_(facet.bounds()) {
    for (int axis = 0; axis < 3; ++axis) {
      turns_[axis] = orient2d(project_along_axis(axis, facet.a), project_along_axis(axis, facet.b),
                              project_along_axis(axis, facet.c));
    }
  }

  // Whether one of its edges parts it from the box, as seen along the axis.
  MG_HD bool has_separating_edge(int axis, const Box& box) const {
    const Vec2 low = project_along_axis(axis, box.min);
    const Vec2 high = project_along_axis(axis, box.max);
    for (uint32_t side = 0; side < 3; ++side) {
      const Vec2 one = project_along_axis(axis, plane_.facet().corner(side));
      const Vec2 other = project_along_axis(axis, plane_.facet().corner((side + 1) % 3));
      const Vec2 from = turns_[axis] < 0 ? other : one;
      const Vec2 to = turns_[axis] < 0 ? one : other;
      const Vec2 leftmost{to.y < from.y ? high.x : low.x, to.x > from.x ? high.y : low.y};
      if (orient2d(from, to, leftmost) < 0) return true;
    }
    return false;
  }

  // Both include their borders.
  MG_HD bool touches(const Box& box) const {
    if (!bounds_.overlaps(box)) return false;
    const auto farthest_to = [&](int side) {
      const auto along = [&](int axis) { return (turns_[axis] == side ? box.max : box.min)[axis]; };
      return Vec3{along(0), along(1), along(2)};
    };
    for (int side = -1; side <= 1; side += 2) {
      if (plane_.orient3d(farthest_to(side)) == -side) return false;
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (has_separating_edge(axis, box)) return false;
    }
    return true;
  }

 private:
  ExactPlane plane_;
  Box bounds_;
  int turns_[3];  // The exact signs of its normal.
};

}  // namespace meshgauge
