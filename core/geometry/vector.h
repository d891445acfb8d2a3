#pragma once

#include "core/geometry/host_device.h"

namespace meshgauge {

struct Vec2 {
  double x, y;
};

MG_HD Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
MG_HD bool operator==(Vec2 a, Vec2 b) { return a.x == b.x && a.y == b.y; }
MG_HD bool is_finite(Vec2 v) { return is_finite(v.x) && is_finite(v.y); }

// Twice the signed area of a triangle: positive if its corners run counter-clockwise. It is rounded, so use
// orient2d() where the sign must be exact.
MG_HD double orient2d_inexact(Vec2 a, Vec2 b, Vec2 c) {
  const Vec2 u = b - a;
  const Vec2 v = c - a;
  return u.x * v.y - u.y * v.x;
}

struct Vec3 {
  double x, y, z;

  MG_HD double operator[](int axis) const {
    MG_ASSERT(axis >= 0 && axis < 3);
    if (axis == 0) return x;
    return axis == 1 ? y : z;
  }
};

template <class Real>
MG_HD Vec3 vector_from(const Real* values) {
  return {values[0], values[1], values[2]};
}

MG_HD Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
MG_HD Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
MG_HD Vec3 operator*(Vec3 v, double factor) { return {v.x * factor, v.y * factor, v.z * factor}; }
MG_HD Vec3 operator/(Vec3 v, double divisor) { return {v.x / divisor, v.y / divisor, v.z / divisor}; }
MG_HD void operator+=(Vec3& a, Vec3 b) { a = a + b; }
MG_HD bool operator==(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

MG_HD double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
MG_HD Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
MG_HD double squared_length(Vec3 v) { return dot(v, v); }
MG_HD double length(Vec3 v) { return sqrt(squared_length(v)); }
MG_HD double manhattan_length(Vec3 v) { return fabs(v.x) + fabs(v.y) + fabs(v.z); }
MG_HD bool is_finite(Vec3 v) { return is_finite(v.x) && is_finite(v.y) && is_finite(v.z); }

// Agrees with length(v) == 0, also where the square underflows.
MG_HD bool is_zero(Vec3 v) { return squared_length(v) == 0; }

// The zero vector stays zero.
MG_HD Vec3 normalized(Vec3 v) {
  const double size = length(v);
  return size == 0 ? Vec3{} : v / size;
}

MG_HD Vec3 abs_components(Vec3 v) { return {fabs(v.x), fabs(v.y), fabs(v.z)}; }
MG_HD double min_component(Vec3 v) { return lesser(v.x, lesser(v.y, v.z)); }
MG_HD double max_component(Vec3 v) { return greater(v.x, greater(v.y, v.z)); }

// The first of equal ones.
MG_HD int axis_of_max_component(Vec3 a) {
  const int axis = a.y > a.x ? 1 : 0;
  return a.z > a[axis] ? 2 : axis;
}

// Exactly perpendicular to v, and at least half as long.
MG_HD Vec3 perpendicular_to(Vec3 v) {
  return fabs(v.x) > fabs(v.z) ? Vec3{-v.y, v.x, 0} : Vec3{0, -v.z, v.y};
}

// Three directions. As a map, it gives a vector's dot product with each.
struct Axes {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};

  // Orthonormal and right-handed, for a unit vector.
  static MG_HD Axes with_z(Vec3 unit) {
    const Vec3 across = normalized(perpendicular_to(unit));
    return {across, cross(unit, across), unit};
  }

  MG_HD Vec3 operator()(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  MG_HD Vec3 combined(Vec3 shares) const { return x * shares.x + y * shares.y + z * shares.z; }
};

}  // namespace meshgauge
