// Mass properties as sums over the tetrahedra between each triangle and one point.
#pragma once

#include "geometry/moments.h"
#include "measure/request.h"
#include "surface/surface.h"

namespace meshgauge {

template <class View>
struct SumMoments {
  using Total = Moments;
  static constexpr const char* kName = "moments";
  View mesh;
  Vec3 origin;

  MG_HD Facet gather(size_t triangle) const { return facet_of(mesh, triangle); }
  MG_HD void operator()(size_t triangle, Moments& total) const { (*this)(gather(triangle), total); }
  MG_HD void operator()(const Facet& facet, Moments& total) const {
    total.merge(Moments::of_tetrahedron(facet, origin));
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
    const MassProperties mass = MassProperties::of(moments, origin, surface);
    return {copysign(mass.volume, moments.volume), mass.volume, mass.centroid, mass.inertia};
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
