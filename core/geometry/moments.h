// The integrals over a solid that its volume, centroid and inertia follow from.
#pragma once

#include <array>
#include <optional>

#include "core/geometry/inertia.h"
#include "core/geometry/triangle.h"

namespace meshgauge {

MG_HD Vec3 squares_of(Vec3 p) { return {p.x * p.x, p.y * p.y, p.z * p.z}; }
MG_HD Vec3 products_of(Vec3 p) { return {p.y * p.z, p.z * p.x, p.x * p.y}; }

// Each is a multiple of an integral over the solid: 6 of 1, 24 of x, 120 of x^2 and 120 of yz, zx, xy.
struct Moments {
  // A volume below this share of `magnitude` is rounding noise.
  static constexpr double kNoise = 0x1p-48;

  double volume = 0;
  Vec3 first{};
  Vec3 squares{};
  Vec3 products{};
  double magnitude = 0;  // What `volume` would be if nothing cancelled.

  // Between the facet and `origin`, and about that.
  static MG_HD Moments of_tetrahedron(const Facet& facet, Vec3 origin) {
    const double volume = facet.scaled_volume(origin);
    const Vec3 a = facet.a - origin;
    const Vec3 b = facet.b - origin;
    const Vec3 c = facet.c - origin;
    const Vec3 sum = a + b + c;
    return {volume, sum * volume, (squares_of(a) + squares_of(b) + squares_of(c) + squares_of(sum)) * volume,
            (products_of(a) + products_of(b) + products_of(c) + products_of(sum)) * volume,
            manhattan_length(a) * manhattan_length(facet.scaled_normal())};
  }

  // Of a volume that is spread evenly along a segment.
  static MG_HD Moments of_segment(Vec3 middle, Vec3 along, double volume) {
    return {6 * volume, middle * (24 * volume), (squares_of(middle) * 120 + squares_of(along) * 10) * volume,
            (products_of(middle) * 120 + products_of(along) * 10) * volume, 6 * fabs(volume)};
  }

  MG_HD Moments times(double factor) const {
    return {volume * factor, first * factor, squares * factor, products * factor, magnitude * fabs(factor)};
  }

  MG_HD void merge(const Moments& other) {
    volume += other.volume;
    first += other.first;
    squares += other.squares;
    products += other.products;
    magnitude += other.magnitude;
  }
};

using Matrix = std::array<Vec3, 3>;

// Of a robot's link, in its frame and in SI units.
struct Inertial {
  double mass = 0;
  Vec3 center{};
  Matrix inertia{};  // About that.
};

// At a density of 1.
struct MassProperties {
  double volume = 0;
  std::optional<Vec3> centroid;
  std::optional<Matrix> inertia;  // About the centroid.

  // The moments are about `origin`, and may be negated. `surface` holds the solid.
  static MassProperties of(const Moments& moments, Vec3 origin, const Box& surface) {
    // A two-sided sheet encloses nothing, and rounding noise has no centroid.
    constexpr double kNoise = Moments::kNoise;
    if (fabs(moments.volume) <= kNoise * moments.magnitude) return {};
    const double volume = fabs(moments.volume) / 6;
    const Vec3 center = moments.first / (4 * moments.volume);
    const double divisor = copysign(120.0, moments.volume);
    const Vec3 squares = moments.squares / divisor - squares_of(center) * volume;
    const Vec3 products = moments.products / divisor - products_of(center) * volume;
    // Where a shell passes through itself, a part of it counts as negative mass.
    if (!are_possible_moments(squares, products,
                              kNoise * moments.magnitude * squared_length(surface.size()))) {
      return {volume};
    }
    return {volume, origin + center,
            Matrix{{{squares.y + squares.z, -products.z, -products.y},
                    {-products.z, squares.z + squares.x, -products.x},
                    {-products.y, -products.x, squares.x + squares.y}}}};
  }
};

inline Matrix operator*(const Matrix& matrix, double factor) {
  return {matrix[0] * factor, matrix[1] * factor, matrix[2] * factor};
}

}  // namespace meshgauge
