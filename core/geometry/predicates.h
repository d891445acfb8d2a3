// Robust orientation predicates. Each is first evaluated in doubles. Exact arithmetic runs only if the result
// is within the error bound of Shewchuk's "Adaptive precision floating-point arithmetic and fast robust
// geometric predicates" (1997).
#pragma once

#include "core/geometry/exact_sum.h"
#include "core/geometry/triangle.h"

namespace meshgauge {

// More than underflow can lose, at any coordinates within the limit.
inline constexpr double kUnderflowMargin = 1e-260;

MG_HD_CALLED int orient2d_exact(Vec2 a, Vec2 b, Vec2 c) {
  ExactSum sum;
  add_product(sum, {b.x, a.x}, {c.y, a.y}, {1, 0});
  add_product(sum, {a.y, b.y}, {c.x, a.x}, {1, 0});
  return sum.sign();
}

// The exact orientation test in the plane: 1 if a, b and c run counter-clockwise, -1 if clockwise, and 0 if
// they are collinear.
MG_HD int orient2d(Vec2 a, Vec2 b, Vec2 c) {
  const Vec2 u = b - a;
  const Vec2 v = c - a;
  const double area = orient2d_inexact(a, b, c);
  if (fabs(area) > 0x1p-50 * (fabs(u.x * v.y) + fabs(u.y * v.x)) + kUnderflowMargin) return sign_of(area);
  if ((u.x == 0 || v.y == 0) && (u.y == 0 || v.x == 0)) return 0;
  return orient2d_exact(a, b, c);
}

MG_HD_CALLED int orient3d_exact(const Facet& facet, Vec3 point) {
  const auto& [a, b, c] = facet;
  for (int axis = 0; axis < 3; ++axis) {  // Most planes in CAD models are like this.
    if (a[axis] == b[axis] && a[axis] == c[axis] && a[axis] == point[axis]) return 0;
  }
  ExactSum sum;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    add_product(sum, {point[i], a[i]}, {b[j], a[j]}, {c[k], a[k]});
    add_product(sum, {a[i], point[i]}, {b[k], a[k]}, {c[j], a[j]});
  }
  return sum.sign();
}

// The plane of a facet, prepared for several points.
class ExactPlane {
 public:
  MG_HD explicit ExactPlane(const Facet& facet) : facet_(facet), normal_(facet.scaled_normal()) {
    const Vec3 u = abs_components(facet.b - facet.a);
    const Vec3 v = abs_components(facet.c - facet.a);
    error_ = Vec3{u.y * v.z + u.z * v.y, u.z * v.x + u.x * v.z, u.x * v.y + u.y * v.x} * 0x1p-49;
  }

  MG_HD const Facet& facet() const { return facet_; }

  // Rounded, and times twice the facet's area.
  MG_HD double height_of(Vec3 point) const { return dot(normal_, point - facet_.a); }

  // The exact sign of dot(cross(b - a, c - a), point - a): 1 if the point is in front of the facet, from
  // where its corners run counter-clockwise, -1 if it is behind, and 0 if it is coplanar. Shewchuk's orient3d
  // has the opposite sign.
  MG_HD int orient3d(Vec3 point) const {
    const double height = height_of(point);
    if (fabs(height) > dot(error_, abs_components(point - facet_.a)) + kUnderflowMargin)
      return sign_of(height);
    return orient3d_exact(facet_, point);
  }

 private:
  Facet facet_;
  Vec3 normal_;
  Vec3 error_;
};

// Drops one coordinate. The result is the view from the positive end of that axis.
MG_HD Vec2 project_along_axis(int axis, Vec3 point) {
  if (axis == 0) return {point.y, point.z};
  return axis == 1 ? Vec2{point.z, point.x} : Vec2{point.x, point.y};
}

// An axis along which a facet's projection has an area, and the orientation of that projection.
struct ProjectionAxis {
  int axis;
  int turn;  // 0 if its corners are collinear.

  static MG_HD ProjectionAxis of(const Facet& facet) {
    int axis = axis_of_max_component(abs_components(facet.scaled_normal()));
    for (int tries = 0; tries < 3; ++tries, axis = (axis + 1) % 3) {
      const int turn = orient2d(project_along_axis(axis, facet.a), project_along_axis(axis, facet.b),
                                project_along_axis(axis, facet.c));
      if (turn != 0) return {axis, turn};
    }
    return {0, 0};
  }
};

MG_HD bool is_collinear(const Facet& facet) {
  const bool has_plain_area =
      manhattan_length(facet.scaled_normal()) > 0x1p-46 * facet.squared_longest_edge() + kUnderflowMargin;
  return !has_plain_area && ProjectionAxis::of(facet).turn == 0;
}

}  // namespace meshgauge
