// Where a ray passes through a triangle.
#pragma once

#include "core/geometry/triangle.h"

namespace meshgauge {

// Barycentric coordinates, for Facet::at(), in general position: no symmetry of a model lines this point up
// with an edge of another part.
MG_HD Vec2 generic_barycentrics() { return {0.2913, 0.3671}; }

struct RayCrossing {
  int sign = 0;  // 1 where the ray leaves through the facet's front, -1 where it enters, and 0 for a miss.
  double depth = 0;
};

// The ray is the z axis. Two facets get exactly opposite values for the edge between them, and a ray on the
// edge counts as moved aside, so none slips through or counts twice (Woop, Benthin and Wald, "Watertight
// ray/triangle intersection", 2013).
MG_HD RayCrossing crossing_of_z_axis(const Facet& facet) {
  const auto weight = [](Vec3 from, Vec3 to) { return from.x * to.y - from.y * to.x; };
  const auto side = [](double value, Vec3 from, Vec3 to) {
    if (value != 0) return sign_of(value);
    return from.y != to.y ? sign_of(from.y - to.y) : sign_of(to.x - from.x);
  };
  const auto& [a, b, c] = facet;
  const Vec3 weights{weight(b, c), weight(c, a), weight(a, b)};
  if (min_component(weights) < 0 && max_component(weights) > 0)
    return {};  // Most misses, without ties to break.
  const int sides = side(weights.x, b, c) + side(weights.y, c, a) + side(weights.z, a, b);
  if (sides != 3 && sides != -3) return {};
  const double sum = weights.x + weights.y + weights.z;
  return {sides / 3, sum == 0 ? a.z : dot(weights, {a.z, b.z, c.z}) / sum};
}

struct Ray {
  Vec3 origin;
  Axes axes;  // It runs along their z.

  static MG_HD Ray along(Vec3 origin, Vec3 unit) { return {origin, Axes::with_z(unit)}; }

  MG_HD Vec3 at(double depth) const { return origin + axes.z * depth; }
  MG_HD RayCrossing crossing_of(const Facet& facet) const {
    return crossing_of_z_axis({axes(facet.a - origin), axes(facet.b - origin), axes(facet.c - origin)});
  }
};

}  // namespace meshgauge
