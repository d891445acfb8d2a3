#pragma once

#include "core/geometry/vector.h"

namespace meshgauge {

// An affine map, by the images of the three axes and of the origin.
struct Transform {
  Vec3 x{1, 0, 0};
  Vec3 y{0, 1, 0};
  Vec3 z{0, 0, 1};
  Vec3 origin{};

  MG_HD Vec3 direction(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  MG_HD Vec3 point(Vec3 p) const { return direction(p) + origin; }
  MG_HD bool mirrors() const { return dot(x, cross(y, z)) < 0; }

  // Keeps the normal's length, so that one stored badly still shows.
  MG_HD Vec3 normal(Vec3 n) const {
    const Vec3 turned = cross(y, z) * n.x + cross(z, x) * n.y + cross(x, y) * n.z;
    return normalized(turned) * (mirrors() ? -length(n) : length(n));
  }

  // `inner` is applied first.
  MG_HD Transform operator*(const Transform& inner) const {
    return {direction(inner.x), direction(inner.y), direction(inner.z), point(inner.origin)};
  }

  // Only for a similarity, which scales all directions alike.
  MG_HD double scale() const { return length(x); }
  MG_HD Transform inverse_similarity() const {
    const double square = squared_length(x);
    Transform inverse{Vec3{x.x, y.x, z.x} / square, Vec3{x.y, y.y, z.y} / square,
                      Vec3{x.z, y.z, z.z} / square};
    inverse.origin = Vec3{} - inverse.direction(origin);
    return inverse;
  }

  bool operator==(const Transform&) const = default;

  // Scales, then rotates by the quaternion (axis, w), then translates. The quaternion needn't be a unit.
  static MG_HD Transform from(Vec3 translation, Vec3 axis, double w, Vec3 scale) {
    const double norm = squared_length(axis) + w * w;
    const auto rotate = [&](Vec3 v) {
      return norm == 0 ? v : v + cross(axis, cross(axis, v) + v * w) * (2 / norm);
    };
    return {rotate({1, 0, 0}) * scale.x, rotate({0, 1, 0}) * scale.y, rotate({0, 0, 1}) * scale.z,
            translation};
  }
};

}  // namespace meshgauge
