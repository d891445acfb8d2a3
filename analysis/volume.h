// Mass properties as sums over the tetrahedra between each triangle and one point.
#pragma once

#include "analysis/edges.h"
#include "analysis/view.h"
#include "core/report.h"
#include "geometry/inertia.h"

namespace meshgauge {

MG_HD Vec3 squares_of(Vec3 p) { return {p.x * p.x, p.y * p.y, p.z * p.z}; }
MG_HD Vec3 products_of(Vec3 p) { return {p.y * p.z, p.z * p.x, p.x * p.y}; }

// Each is a multiple of an integral over the solid: 6 of 1, 24 of x, 120 of x^2 and 120 of yz, zx, xy.
struct Moments {
  double volume = 0;
  Vec3 first{};
  Vec3 squares{};
  Vec3 products{};
  double magnitude = 0;  // What `volume` would be if nothing cancelled.

  MG_HD void merge(const Moments& other) {
    volume += other.volume;
    first += other.first;
    squares += other.squares;
    products += other.products;
    magnitude += other.magnitude;
  }
};

template <class View>
struct SumMoments {
  using Total = Moments;
  static constexpr const char* kName = "moments";
  View mesh;
  Vec3 origin;

  MG_HD Facet gather(size_t triangle) const { return facet_of(mesh, triangle); }
  MG_HD void operator()(size_t triangle, Moments& total) const { (*this)(gather(triangle), total); }
  MG_HD void operator()(const Facet& facet, Moments& total) const {
    const double volume = facet.scaled_volume(origin);
    const Vec3 a = facet.a - origin;
    const Vec3 b = facet.b - origin;
    const Vec3 c = facet.c - origin;
    const Vec3 sum = a + b + c;
    total.merge({volume, sum * volume,
                 (squares_of(a) + squares_of(b) + squares_of(c) + squares_of(sum)) * volume,
                 (products_of(a) + products_of(b) + products_of(c) + products_of(sum)) * volume,
                 manhattan_length(a) * manhattan_length(facet.scaled_normal())});
  }
};

inline VolumeReport solid_from(const Moments& moments, Vec3 origin, const Box& surface) {
  // A two-sided sheet encloses nothing, and rounding noise has no centroid.
  constexpr double kNoise = 0x1p-48;
  if (fabs(moments.volume) <= kNoise * moments.magnitude) return {0, 0.0};
  const double volume = fabs(moments.volume) / 6;
  const Vec3 center = moments.first / (4 * moments.volume);
  const double divisor = copysign(120.0, moments.volume);
  const Vec3 squares = moments.squares / divisor - squares_of(center) * volume;
  const Vec3 products = moments.products / divisor - products_of(center) * volume;
  // A shell that faces inward outside the others counts as negative mass.
  if (!are_possible_moments(squares, products, kNoise * moments.magnitude * squared_length(surface.size()))) {
    return {moments.volume / 6, volume};
  }
  return {moments.volume / 6, volume, origin + center,
          std::array<Vec3, 3>{{{squares.y + squares.z, -products.z, -products.y},
                               {-products.z, squares.z + squares.x, -products.x},
                               {-products.y, -products.x, squares.x + squares.y}}}};
}

// `shells` matters only for a watertight surface.
inline std::optional<VolumeCaveat> caveat_of(const EdgeTotal& edges, const TopologyReport& shells,
                                             double signed_volume) {
  if (edges.open()) return VolumeCaveat::kOpen;
  if (edges.nonmanifold > 0 || shells.nonmanifold_vertices > 0) return VolumeCaveat::kNonmanifold;
  if (!edges.oriented()) return VolumeCaveat::kMisoriented;
  if (shells.components > 1) return VolumeCaveat::kSeveralShells;
  if (signed_volume < 0) return VolumeCaveat::kInsideOut;
  return std::nullopt;
}

template <class Executor, class View>
VolumeReport measure_volume(Executor& executor, const View& mesh, const BoundsReport& bounds,
                            const AreaReport& area, const EdgeTotal& edges, const TopologyReport& shells) {
  const bool closed = edges.watertight() && edges.oriented();
  // A closed surface has one volume about any point, and least cancels about its own centroid.
  const Vec3 origin = closed ? area.centroid.value_or(bounds.box.center()) : bounds.box.center();
  const Moments moments = executor.reduce(mesh.triangle_count, SumMoments<View>{mesh, origin});
  VolumeReport report =
      closed ? solid_from(moments, origin, bounds.surface) : VolumeReport{moments.volume / 6};
  report.caveat = caveat_of(edges, shells, report.signed_volume);
  return report;
}

}  // namespace meshgauge
