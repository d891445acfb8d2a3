// Mass properties as sums over the tetrahedra between each triangle and one point.
#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/solid/shells/enclosure.h"
#include "algorithms/solid/shells/self_overlap.h"
#include "core/geometry/moments.h"
#include "mesh/caller_buffers.h"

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

// Why the volume is missing, or how it came about.
enum class VolumeCaveat : uint8_t {
  kOpen,
  kNonmanifold,
  kMisoriented,
  kSeveralShells,
  kInsideOut,
  kOverlaps
};
inline constexpr auto kVolumeCaveatNames = std::to_array<std::string_view>(
    {"open", "nonmanifold", "misoriented", "several_shells", "inside_out", "overlaps"});

// The first that applies. Overlaps are found apart from this, and take the place of any other.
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

// Where a shell passes through itself, space counts twice or as negative. If that is much, the sums show it.
inline bool could_be_a_solid(const MassProperties& mass, const Box& box) {
  if (mass.volume == 0) return true;
  const Box room = box.grown(kRoundingShare * box.diagonal());
  return mass.centroid && room.overlaps({*mass.centroid, *mass.centroid}) &&
         mass.volume <= room.size().x * room.size().y * room.size().z;
}

struct VolumeSection {
  static constexpr Field kField{"volume", "What the surface encloses.", Dimension::kVolume};
  static constexpr Needs kNeeds = needs::kEdges | needs::kShells;

  double signed_volume = 0;
  std::optional<double> enclosed;
  std::optional<Vec3> centroid;
  std::optional<std::array<Vec3, 3>> inertia;
  std::optional<VolumeCaveat> caveat;
  std::optional<Warning> warning;

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"signed", "The sum over the triangles, which is negative if they face inward."},
              signed_volume);
      out.add({"enclosed", "Of the solid, if the surface is watertight and oriented, and no shells overlap."},
              enclosed);
      out.add({"centroid", "The centre of mass of that solid.", Dimension::kLength}, centroid);
      out.add({"inertia", "Its tensor about the centroid, at a density of 1.", Dimension::kInertia}, inertia);
      out.add({.name = "caveat",
               .meaning = "Why the enclosed volume is missing, or may differ from the signed one.",
               .order_added = 2,
               .choices = kVolumeCaveatNames},
              name_of(caveat, kVolumeCaveatNames));
    });
  }

  template <class Executor, class View>
  static Enclosure enclosure_of_shells(Surface<Executor, View>& surface, const Moments& moments,
                                       Vec3 origin) {
    const ShellCounts& counts = surface.shell_counts();
    if (counts.shells <= 1 && counts.nonmanifold_vertices == 0) return {moments};
    if constexpr (std::is_same_v<View, PackedView>) {
      return enclosure_of(surface, moments, origin);
    } else {
      Surface<Executor> copy(surface.executor(), packed_mesh(surface.executor(), surface.view()), kNeeds);
      return enclosure_of(copy, moments, origin);
    }
  }

  template <class Executor, class View>
  static VolumeSection measure(Surface<Executor, View>& surface, const Request& /*request*/) {
    const View& mesh = surface.view();
    const bool closed = surface.edges().total.watertight() && surface.edges().total.oriented();
    // A closed surface has one volume about any point, and least cancels about its own centroid.
    const Vec3 center = surface.box().center();
    const Vec3 origin = closed ? surface.areas().centroid().value_or(center) : center;
    const Moments moments = surface.executor().reduce(mesh.triangle_count, SumMoments<View>{mesh, origin});
    if (!closed) return {.signed_volume = moments.volume / 6, .caveat = caveat_of(surface, moments.volume)};

    const auto mass_of = [&](const Moments& any) {
      return MassProperties::of(any, origin, surface.surface_box());
    };
    VolumeSection section{copysign(mass_of(moments).volume, moments.volume)};
    section.caveat = caveat_of(surface, section.signed_volume);
    const Enclosure enclosure = overlaps_itself(surface) ? Enclosure{.has_overlaps = true}
                                                         : enclosure_of_shells(surface, moments, origin);
    const MassProperties mass = mass_of(enclosure.moments.value_or(Moments()));
    if (enclosure.has_overlaps || !could_be_a_solid(mass, surface.surface_box())) {
      section.caveat = VolumeCaveat::kOverlaps;
    } else if (enclosure.moments) {
      section.enclosed = mass.volume;
      section.centroid = mass.centroid;
      section.inertia = mass.inertia;
    } else {
      section.warning = too_crowded("volume.enclosed");
    }
    return section;
  }
};

}  // namespace meshgauge
