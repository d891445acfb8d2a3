#pragma once

#include "core/geometry/triangle.h"

namespace meshgauge {

// Coordinates in which a box fits the unit ball, as a BVH needs. The scale is a power of two, and so costs no
// accuracy.
struct UnitFrame {
  Vec3 origin;
  double scale;

  static UnitFrame around(const Box& box) {
    return {box.center(), box.diagonal() > 0 ? std::ldexp(1.0, -std::ilogb(box.diagonal())) : 1};
  }

  // With an origin anywhere in the box.
  static UnitFrame around(const Box& box, Vec3 origin) {
    const UnitFrame centred = around(box);
    return origin == centred.origin ? centred : UnitFrame{origin, centred.scale / 2};
  }

  MG_HD Vec3 local(Vec3 point) const { return (point - origin) * scale; }
  MG_HD Facet local(const Facet& facet) const { return {local(facet.a), local(facet.b), local(facet.c)}; }
  MG_HD Vec3 original(Vec3 point) const { return point / scale + origin; }

  bool operator==(const UnitFrame&) const = default;
};

}  // namespace meshgauge
