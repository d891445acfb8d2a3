// Mass properties as sums over the tetrahedra between each triangle and one point.
#pragma once

#include "geometry/inertia.h"
#include "measure/request.h"
#include "surface/surface.h"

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

// Why the volume is missing, or may not be that of the solid. The first that applies is reported.
enum class VolumeCaveat : uint8_t { kOpen, kNonmanifold, kMisoriented, kSeveralShells, kInsideOut };
inline constexpr auto kVolumeCaveatNames =
    std::to_array<std::string_view>({"open", "nonmanifold", "misoriented", "several_shells", "inside_out"});

template <class AnySurface>
std::optional<VolumeCaveat> caveat_of(AnySurface& surface, double signed_volume) {
  const EdgeTotal edges = surface.edges().total;
  if (edges.open()) return VolumeCaveat::kOpen;
  if (edges.nonmanifold > 0 || surface.shell_counts().nonmanifold_vertices > 0)
    return VolumeCaveat::kNonmanifold;
  if (!edges.oriented()) return VolumeCaveat::kMisoriented;
  if (surface.shell_counts().shells > 1) return VolumeCaveat::kSeveralShells;
  if (signed_volume < 0) return VolumeCaveat::kInsideOut;
  return std::nullopt;
}

struct VolumeSection {
  static constexpr Field kField{"volume", "What the surface encloses.", Dimension::kVolume};
  static constexpr Needs kNeeds = needs::kEdges | needs::kShells;

  double signed_volume = 0;
  std::optional<double> enclosed;
  std::optional<Vec3> centroid;
  std::optional<std::array<Vec3, 3>> inertia;
  std::optional<VolumeCaveat> caveat;

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"signed", "The sum over the triangles, which is negative if they face inward."},
              signed_volume);
      out.add({"enclosed", "Its magnitude, if the surface is watertight and oriented."}, enclosed);
      out.add({"centroid", "The centre of mass of that solid.", Dimension::kLength}, centroid);
      out.add({"inertia", "Its tensor about the centroid, at a density of 1.", Dimension::kInertia}, inertia);
      out.add({.name = "caveat",
               .meaning = "Why the volume is missing, or may not be that of the solid.",
               .order_added = 2,
               .choices = kVolumeCaveatNames},
              name_of(caveat, kVolumeCaveatNames));
    });
  }

  static VolumeSection of_solid(const Moments& moments, Vec3 origin, const Box& surface) {
    // A two-sided sheet encloses nothing, and rounding noise has no centroid.
    constexpr double kNoise = 0x1p-48;
    if (fabs(moments.volume) <= kNoise * moments.magnitude) return {0, 0.0};
    const double volume = fabs(moments.volume) / 6;
    const Vec3 center = moments.first / (4 * moments.volume);
    const double divisor = copysign(120.0, moments.volume);
    const Vec3 squares = moments.squares / divisor - squares_of(center) * volume;
    const Vec3 products = moments.products / divisor - products_of(center) * volume;
    // A shell that faces inward outside the others counts as negative mass.
    if (!are_possible_moments(squares, products,
                              kNoise * moments.magnitude * squared_length(surface.size()))) {
      return {moments.volume / 6, volume};
    }
    return {moments.volume / 6, volume, origin + center,
            std::array<Vec3, 3>{{{squares.y + squares.z, -products.z, -products.y},
                                 {-products.z, squares.z + squares.x, -products.x},
                                 {-products.y, -products.x, squares.x + squares.y}}}};
  }

  template <class Executor, class View>
  static VolumeSection measure(Surface<Executor, View>& surface, const Request& /*request*/) {
    const View& mesh = surface.view();
    const bool closed = surface.edges().total.watertight() && surface.edges().total.oriented();
    // A closed surface has one volume about any point, and least cancels about its own centroid.
    const Vec3 center = surface.box().center();
    const Vec3 origin = closed ? surface.areas().centroid().value_or(center) : center;
    const Moments moments = surface.executor().reduce(mesh.triangle_count, SumMoments<View>{mesh, origin});
    VolumeSection section =
        closed ? of_solid(moments, origin, surface.surface_box()) : VolumeSection{moments.volume / 6};
    section.caveat = caveat_of(surface, section.signed_volume);
    return section;
  }
};

}  // namespace meshgauge
