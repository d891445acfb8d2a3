// Finds what a grid would lose: sheets, and walls whose two sides are nearly parallel. The sides of a sharp
// edge aren't, so unlike `thickness` this doesn't count those.
#pragma once

#include "algorithms/solid/inside.h"
#include "mesh/surface/sampling.h"

namespace meshgauge {

struct ThinWalls {
  Flaw samples;  // The largest is the thinnest.
  uint64_t steps = 0;

  MG_HD void merge(const ThinWalls& other) {
    samples.merge(other.samples);
    steps += other.steps;
  }
};

struct FindThinWalls {
  using Total = ThinWalls;
  static constexpr const char* kName = "find_thin_walls";
  SolidRays rays;
  PackedView mesh;
  const Sample* samples;
  double limit;  // In the coordinates of the frame.

  MG_HD bool ends_at_a_parallel_face(const Ray& ray, double depth, uint64_t& steps) const {
    constexpr double kMinCosine = 0.95;
    bool is_parallel = false;
    const auto note = [&](uint32_t triangle, RayCrossing /*crossing*/) {
      const Vec3 normal = normalized(rays.caster.surface.facet(triangle).scaled_normal());
      is_parallel = is_parallel || fabs(dot(normal, ray.axes.z)) > kMinCosine;
    };
    rays.caster.for_each_crossing(ray, {depth - rays.gap, depth + rays.gap}, note, steps);
    return is_parallel;
  }

  // Of the wall or the sheet at a point, in the coordinates of the frame. Infinite unless it is thin.
  MG_HD_CALLED double thickness_at(Vec3 point, Vec3 normal, uint64_t& steps) const {
    const SolidRays::Sides sides = rays.sides_of(point, normal, steps);
    if (sides.solid_sides == 2) return kInfinity;
    // What a negative volume has cut away is no sheet.
    if (sides.solid_sides == 0) return rays.caps.is_cut ? kInfinity : 0;
    const double thickness = rays.depth_of_exit(sides.inward, sides.start, steps);
    return thickness < limit && ends_at_a_parallel_face(sides.inward, thickness, steps) ? thickness
                                                                                        : kInfinity;
  }

  MG_HD void operator()(size_t item, ThinWalls& total) const {
    const Sample sample = samples[item];
    const UnitFrame& frame = rays.caster.surface.frame;
    const Facet facet = frame.local(facet_of(mesh, static_cast<size_t>(sample.triangle)));
    const double thickness =
        thickness_at(onto_plane_of(facet, frame.local(sample.position)), sample.normal, total.steps);
    if (thickness < kInfinity) total.samples.merge({1, limit - thickness, sample.position});
  }
};

// Marks the triangles that are thin at their middle or near a corner.
struct MarkThinTriangles {
  static constexpr const char* kName = "mark_thin_triangles";
  static constexpr bool kIsSlow = true;
  FindThinWalls walls;
  bool keeps_sheets;
  uint32_t* marks;

  MG_HD void operator()(size_t triangle) const {
    const Facet facet = walls.rays.caster.surface.frame.local(facet_of(walls.mesh, triangle));
    const Vec3 middle = facet.at(generic_barycentrics());
    const bool is_large = facet.squared_longest_edge() > 4 * walls.limit * walls.limit;
    uint64_t steps = 0;
    marks[triangle] = 0;
    for (uint32_t point = 0; point < (is_large ? 4 : 1) && facet.has_area() && marks[triangle] == 0;
         ++point) {
      const Vec3 place = point == 0 ? middle : middle + (facet.corner(point - 1) - middle) * 0.8;
      const double thickness = walls.thickness_at(place, facet.normal(), steps);
      // A thin spot alone would thicken a whole large face.
      if (thickness == 0 ? keeps_sheets : thickness < kInfinity && point == 0) marks[triangle] = 1;
    }
  }
};

struct GatherChosenTriangles {
  static constexpr const char* kName = "gather_chosen_triangles";
  const Triangle* all;
  const uint32_t* chosen;
  Triangle* gathered;

  MG_HD void operator()(size_t place) const { gathered[place] = all[chosen[place]]; }
};

}  // namespace meshgauge
