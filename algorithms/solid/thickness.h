// How far the solid reaches behind its surface.
#pragma once

#include "algorithms/solid/inside.h"
#include "mesh/surface/sampling.h"

namespace meshgauge {

struct KeySamplesByTriangle {
  static constexpr const char* kName = "key_samples";
  const Sample* samples;
  uint64_t* keys;

  MG_HD void operator()(size_t sample) const {
    keys[sample] = static_cast<uint64_t>(samples[sample].triangle);
  }
};

// The rays from one triangle are parallel and close, so they take much the same way through the tree.
template <class Executor>
BufferOf<Executor, uint32_t> order_by_triangle(Executor& executor, const Sample* samples, size_t count,
                                               size_t triangles) {
  auto order = numbered(executor, count);
  auto keys = executor.template allocate<uint64_t>(count);
  executor.for_each(count, KeySamplesByTriangle{samples, keys.data()});
  executor.sort(keys, order, bits_for(triangles));
  return order;
}

// An item is a sample, or without samples the centre of a triangle of `mesh`. Each gets its thickness, or
// NaN.
struct MeasureThickness {
  using Total = Steps;
  static constexpr const char* kName = "thickness";
  SolidRays rays;
  const int8_t* outward;  // Only if every triangle bounds the solid, and none meets another.
  PackedView mesh;
  const Sample* samples;
  const uint32_t* order;  // Of the samples.
  double* thicknesses;    // Null while the work is only being judged.
  double of_sheets;       // 0, or NaN where a face without solid may have been cut away.

  // With a `min_wall`, in the frame's unit, each item also gets a 1 if it lies on a wall that is thinner.
  double min_wall;
  uint8_t* is_thin;

  // An edge, a tip or a low rib is thin too, but a ball of that diameter fits in the solid right beside it.
  MG_HD_CALLED bool widens_nearby(Vec3 point, Vec3 normal, double thickness, uint64_t& steps) const {
    constexpr int kDirections = 12;
    const double reach = 2 * min_wall;
    const SolidRays::Sides sides = rays.sides_of(point, normal, steps);
    if (sides.solid_sides != 1) return false;
    const Axes frame = Axes::with_z(sides.inward.axes.z);
    const Vec3 middle = sides.inward.at(thickness / 2);
    const SolidRays::Place start{0, sides.start.winding};
    Vec3 way = frame.combined({0.96, 0.28, 0});
    for (int direction = 0; direction < kDirections; ++direction) {
      way = way * sqrt(0.75) + cross(frame.z, way) * 0.5;
      if (rays.depth_of_exit(Ray::along(middle, way), start, steps) <= reach) continue;
      const Vec3 beside = middle + way * reach;
      if (rays.depth_of_exit(Ray::along(beside, frame.z), start, steps) +
              rays.depth_of_exit(Ray::along(beside, frame.z * -1), start, steps) >=
          min_wall)
        return true;
    }
    return false;
  }

  // With `outward`, the first triangle behind ends the wall.
  MG_HD double thickness_behind(size_t triangle, Vec3 point, Vec3 normal, uint64_t& steps) const {
    const Vec3 mended = rays.caster.surface.facet(triangle).scaled_normal();
    const double inward = outward == nullptr ? 0 : -outward[triangle] * dot(mended, normal);
    if (inward == 0) return rays.thickness_at(point, normal, of_sheets, steps);
    const Ray ray = Ray::along(point, inward > 0 ? normal : normal * -1);
    return rays.caster.first_after(ray, rays.gap, 0, steps).depth;
  }

  MG_HD void operator()(size_t turn, Steps& total) const {
    const size_t item = samples == nullptr ? turn : order[turn];
    const UnitFrame& frame = rays.caster.surface.frame;
    const size_t triangle = samples == nullptr ? item : static_cast<size_t>(samples[item].triangle);
    const Facet facet = frame.local(facet_of(mesh, triangle));
    const Vec3 normal = normalized(facet.scaled_normal());
    const Vec3 point =
        onto_plane_of(facet, samples == nullptr ? facet.center() : frame.local(samples[item].position));
    const double thickness = thickness_behind(triangle, point, normal, total.steps);
    // A wall that was drawn at the limit must not count by its rounding.
    const bool is_wall = thickness < min_wall * (1 - 100 * kRoundingShare) &&
                         !widens_nearby(point, normal, thickness, total.steps);
    if (thicknesses == nullptr) return;
    thicknesses[item] = thickness < kInfinity ? thickness / frame.scale : quiet_nan();
    if (is_thin != nullptr) is_thin[item] = is_wall ? 1 : 0;
  }
};

// Nothing past the limit on work.
template <class Executor>
std::optional<BufferOf<Executor, double>> measure_thickness(const Solid<Executor>& solid,
                                                            const PackedView& mesh, const Sample* samples,
                                                            size_t count, double min_wall = 0,
                                                            uint8_t* is_thin = nullptr) {
  Executor& executor = solid.surface().executor();
  const bool is_plain = solid.bounds_exactly() && !solid.properties().has_overlaps;
  BufferOf<Executor, uint32_t> order;
  if (samples != nullptr) order = order_by_triangle(executor, samples, count, mesh.triangle_count);
  MeasureThickness measure{{},
                           is_plain ? solid.outward() : nullptr,
                           mesh,
                           samples,
                           order.data(),
                           nullptr,
                           solid.boundary().is_cut() ? quiet_nan() : 0,
                           min_wall * solid.frame().scale,
                           is_thin};
  if (!prepare_rays(solid, count, measure, limits::search_steps(count))) return std::nullopt;
  auto thicknesses = executor.template allocate<double>(count);
  measure.thicknesses = thicknesses.data();
  reduce_slow(executor, count, measure);
  return thicknesses;
}

}  // namespace meshgauge
