// From a glTF's stored values to a mesh's, on the host and the device.
#pragma once

#include "core/geometry/transform.h"
#include "core/geometry/triangle.h"

namespace meshgauge::gltf {

// Maps integers to [0, 1] or [-1, 1], if the accessor says so.
struct Normalization {
  double largest = 0;  // 0 leaves them as they are.

  MG_HD double operator()(double value) const {
    return largest == 0 ? value : greater(value / largest, -1.0);
  }
};

struct TexcoordRange {
  Vec2 offset{0, 0};
  Vec2 scale{1, 1};

  // glTF's v runs down the image, and that of the other formats up.
  MG_HD Vec2 operator()(double u, double v) const {
    return {offset.x + scale.x * u, 1 - (offset.y + scale.y * v)};
  }

  bool operator==(const TexcoordRange&) const = default;
};

// Integers are too coarse to be of unit length.
MG_HD Vec3 placed_normal(const Transform& transform, Vec3 stored, bool is_of_integers) {
  return transform.normal(is_of_integers ? normalized(stored) : stored);
}

// A mirror turns the winding over, and the standard turns it back.
MG_HD Triangle placed_triangle(Triangle stored, uint32_t first_vertex, bool mirrored) {
  return {first_vertex + stored.a, first_vertex + (mirrored ? stored.c : stored.b),
          first_vertex + (mirrored ? stored.b : stored.c)};
}

}  // namespace meshgauge::gltf
