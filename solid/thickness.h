// How far the solid reaches behind its surface.
#pragma once

#include "solid/inside.h"
#include "surface/sampling.h"

namespace meshgauge {

// An item is a sample, or without samples the centre of a triangle of `mesh`. Each gets its thickness, or
// NaN.
struct MeasureThickness {
  using Total = Steps;
  static constexpr const char* kName = "thickness";
  SolidRays rays;
  const int8_t* outward;  // Only if every triangle bounds the solid, and none meets another.
  PackedView mesh;
  const Sample* samples;
  double* thicknesses;  // Null while the work is only being judged.

  // With `outward`, the first triangle behind ends the wall.
  MG_HD double thickness_behind(size_t triangle, Vec3 point, Vec3 normal, uint64_t& steps) const {
    const Vec3 mended = rays.caster.surface.facet(triangle).scaled_normal();
    const double inward = outward == nullptr ? 0 : -outward[triangle] * dot(mended, normal);
    if (inward == 0) return rays.thickness_at(point, normal, steps);
    return rays.caster.first_depth_after(Ray::along(point, inward > 0 ? normal : normal * -1), rays.gap,
                                         steps);
  }

  MG_HD void operator()(size_t item, Steps& total) const {
    const UnitFrame& frame = rays.caster.surface.frame;
    const size_t triangle = samples == nullptr ? item : static_cast<size_t>(samples[item].triangle);
    const Facet facet = frame.local(facet_of(mesh, triangle));
    const Vec3 normal = normalized(facet.scaled_normal());
    const Vec3 point =
        onto_plane_of(facet, samples == nullptr ? facet.center() : frame.local(samples[item].position));
    const double thickness = thickness_behind(triangle, point, normal, total.steps);
    if (thicknesses != nullptr)
      thicknesses[item] = thickness < kInfinity ? thickness / frame.scale : quiet_nan();
  }
};

// Nothing past the limit on work.
template <class Executor>
std::optional<BufferOf<Executor, double>> measure_thickness(const Solid<Executor>& solid,
                                                            const PackedView& mesh, const Sample* samples,
                                                            size_t count) {
  Executor& executor = solid.mended().capped().executor();
  const bool is_plain = solid.bounds_exactly() && !solid.figures().has_overlaps;
  MeasureThickness measure{SolidRays::of(solid), is_plain ? solid.outward() : nullptr, mesh, samples,
                           nullptr};
  if (would_exceed(executor, count, measure, limits::search_steps(count))) return std::nullopt;
  auto thicknesses = executor.template allocate<double>(count);
  measure.thicknesses = thicknesses.data();
  reduce_slow(executor, count, measure);
  return thicknesses;
}

}  // namespace meshgauge
