#pragma once

#include "core/geometry/angle.h"
#include "core/geometry/box.h"

namespace meshgauge {

// Stands for a missing index.
inline constexpr uint32_t kNone = 0xFFFFFFFF;

// Three indices: into the positions, the texture coordinates or the normals.
struct Triangle {
  uint32_t a, b, c;

  MG_HD uint32_t operator[](uint32_t side) const {
    MG_ASSERT(side < 3);
    if (side == 0) return a;
    return side == 1 ? b : c;
  }
  MG_HD bool collapsed() const { return a == b || b == c || c == a; }
  MG_HD bool operator==(const Triangle& other) const { return a == other.a && b == other.b && c == other.c; }
  MG_HD Triangle with(uint32_t side, uint32_t index) const {
    return {side == 0 ? index : a, side == 1 ? index : b, side == 2 ? index : c};
  }
  MG_HD Triangle sorted() const {
    const uint32_t low = lesser(a, lesser(b, c));
    const uint32_t high = greater(a, greater(b, c));
    return {low, a ^ b ^ c ^ low ^ high, high};
  }
  MG_HD Triangle reversed() const { return {a, c, b}; }
  MG_HD bool complete() const { return a != kNone && b != kNone && c != kNone; }
};

// Bit k is set if corner k of `corners` is one of `others`.
MG_HD uint32_t corners_among(Triangle corners, Triangle others) {
  const auto bit = [&](uint32_t vertex) {
    return vertex == others.a || vertex == others.b || vertex == others.c ? 1U : 0U;
  };
  return bit(corners.a) | bit(corners.b) << 1 | bit(corners.c) << 2;
}

// Corner 3t + k is corner k of triangle t. It also names the half-edge that leaves it.
MG_HD uint32_t corner_of(size_t triangle, uint32_t side) {
  return static_cast<uint32_t>(3 * triangle + side);
}
MG_HD uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
MG_HD uint32_t previous_corner(uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }

// A triangle in space. Its formulas subtract before they multiply, so map coordinates cost no accuracy.
struct Facet {
  Vec3 a, b, c;

  MG_HD Vec3 corner(uint32_t side) const {
    MG_ASSERT(side < 3);
    if (side == 0) return a;
    return side == 1 ? b : c;
  }

  // The normal, as long as twice the area.
  MG_HD Vec3 scaled_normal() const { return cross(b - a, c - a); }
  MG_HD Vec3 normal() const { return normalized(scaled_normal()); }
  MG_HD Vec3 center() const { return a + ((b - a) + (c - a)) / 3; }
  MG_HD double area() const { return 0.5 * length(scaled_normal()); }
  MG_HD bool has_area() const { return !is_zero(scaled_normal()); }

  // (0, 0) is a, (1, 0) is b and (0, 1) is c.
  MG_HD Vec3 at(Vec2 place) const { return a + ((b - a) * place.x + (c - a) * place.y); }

  // Six times the signed volume of the tetrahedron with its tip at `origin`.
  MG_HD double scaled_volume(Vec3 origin) const { return dot(a - origin, scaled_normal()); }

  // The dot product of the two edges at each corner: the angle's cotangent times twice the area.
  MG_HD Vec3 corner_dots() const { return {dot(b - a, c - a), dot(c - b, a - b), dot(a - c, b - c)}; }

  // The three add up to 180 even where corners coincide.
  MG_HD double corner_degrees(uint32_t side) const {
    const Vec3 dots = corner_dots();
    const double own = dots[static_cast<int>(side)];
    if (own == 0 && area() == 0) return dots == Vec3{} ? 60 : 90;
    return degrees_from_cotangent(own / (2 * area()));
  }

  // Verdict's measure: the longest edge over 2 sqrt(3) times the inradius. Needs a non-zero area.
  MG_HD double aspect_ratio() const {
    const double ab = length(b - a);
    const double bc = length(c - b);
    const double ca = length(a - c);
    return greater(ab, greater(bc, ca)) * (ab + bc + ca) / (6.928203230275509 * area());
  }

  // The same triangle, turned so that its longest edge runs from a to b.
  MG_HD Facet longest_edge_first() const {
    const double ab = squared_length(b - a);
    const double bc = squared_length(c - b);
    const double ca = squared_length(a - c);
    if (ab >= bc && ab >= ca) return *this;
    return bc >= ca ? Facet{b, c, a} : Facet{c, a, b};
  }

  MG_HD double squared_longest_edge() const {
    return greater(squared_length(b - a), greater(squared_length(c - b), squared_length(a - c)));
  }

  // Over 16 times as long as it is wide.
  MG_HD bool is_sliver() const {
    const double longest = squared_longest_edge();
    return longest * longest > 256 * squared_length(scaled_normal());
  }

  MG_HD Box bounds() const {
    Box box{a, a};
    box.add(b);
    box.add(c);
    return box;
  }

  MG_HD Box bounds_along(const Axes& axes) const { return Facet{axes(a), axes(b), axes(c)}.bounds(); }
};

}  // namespace meshgauge
