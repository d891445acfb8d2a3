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

  MG_HD void operator()(size_t item, ThinWalls& total) const {
    const Sample sample = samples[item];
    const UnitFrame& frame = rays.caster.surface.frame;
    const Facet facet = frame.local(facet_of(mesh, static_cast<size_t>(sample.triangle)));
    const SolidRays::Sides sides =
        rays.sides_of(onto_plane_of(facet, frame.local(sample.position)), sample.normal, total.steps);
    double thickness = 0;
    if (sides.solid_sides == 2) return;
    if (sides.solid_sides == 1) {
      thickness = rays.depth_of_exit(sides.inward, sides.start, total.steps);
      if (thickness >= limit || !ends_at_a_parallel_face(sides.inward, thickness, total.steps)) return;
    }
    total.samples.merge({1, limit - thickness, sample.position});
  }
};

}  // namespace meshgauge
