// The surface that a printer would have to support.
#pragma once

#include "algorithms/solid/inside.h"

namespace meshgauge {

struct FindHeights {
  using Total = Range;
  static constexpr const char* kName = "heights";
  PackedView mesh;
  Vec3 up;

  MG_HD void operator()(size_t triangle, Range& heights) const {
    const Facet facet = facet_of(mesh, triangle);
    if (facet.has_area()) heights.merge(Slab::around(facet, up).range);
  }
};

struct OverhangTotal {
  Flaw triangles;
  double area = 0;
  double bed_area = 0;
  uint64_t steps = 0;

  MG_HD void merge(const OverhangTotal& other) {
    triangles.merge(other.triangles);
    area += other.area;
    bed_area += other.bed_area;
    steps += other.steps;
  }
};

// An item is a run of triangles.
struct MeasureOverhang {
  using Total = OverhangTotal;
  static constexpr const char* kName = "overhang";
  // A chamfer that was drawn at the limit must not count by its rounding.
  static constexpr double kSlackDegrees = 0.01;
  PackedView mesh;
  const int8_t* outward;
  Vec3 up;
  double bed_height;
  double limit_degrees;
  size_t run_size;

  // Where parts touch or cross, these tell which side of a triangle is solid, and how much of it is buried.
  bool casts_rays;
  SolidRays rays;
  double probes_per_area;

  double* degrees;  // By triangle. May be null.

  // The share of the triangle that has the solid above it, or is a sheet, and nothing right below.
  MG_HD_CALLED double exposed_share(size_t triangle, bool faces_down, uint64_t& steps) const {
    const Facet original = facet_of(mesh, triangle);
    const Facet facet = rays.caster.surface.frame.local(original);
    const Vec3 normal = normalized(facet.scaled_normal());
    const auto probes = static_cast<uint64_t>(original.area() * probes_per_area) + 1;
    double exposed = 0;
    for (uint64_t probe = 0; probe < probes; ++probe) {
      const Vec3 point = probes == 1 ? facet.center() : facet.at(random_in_triangle(triangle, 2 * probe));
      const Ray down = Ray::along(point, dot(normal, up) < 0 ? normal : normal * -1);
      // The triangles that lie where this one does, and face as it does, share that area.
      int layers[2] = {0, 0};
      int own_side = 0;
      const auto count_layers = [&](uint32_t other, RayCrossing crossing) {
        const int side = crossing.sign > 0 ? 1 : 0;
        layers[side] += other < mesh.triangle_count ? 1 : 0;
        if (other == triangle) own_side = side;
      };
      const auto [below, above] = rays.starts_of(down, count_layers, steps);
      if (rays.is_solid(down, below, steps)) continue;
      if (faces_down || rays.is_solid(Ray::along(point, down.axes.z * -1), above, steps)) {
        exposed += 1.0 / greater(layers[own_side], 1);
      }
    }
    return exposed / static_cast<double>(probes);
  }

  // Returns how steeply it faces down, or 0.
  MG_HD double add(size_t triangle, OverhangTotal& total) const {
    const Facet facet = facet_of(mesh, triangle);
    const Vec3 normal = normalized(facet.scaled_normal());
    if (dot(normal, up) == 0) return 0;
    const double tilt = atan2_degrees(fabs(dot(normal, up)), length(cross(normal, up)));
    const bool is_steep = tilt > limit_degrees + kSlackDegrees;
    const bool is_on_bed = Slab::around(facet, up).range.max <= bed_height;
    if (!is_steep && !is_on_bed && degrees == nullptr) return 0;
    const bool faces_down = outward[triangle] * dot(normal, up) < 0;
    double share = faces_down ? 1 : 0;
    if (casts_rays) share = exposed_share(triangle, faces_down, total.steps);
    if (share == 0) return 0;
    if (is_on_bed) {
      total.bed_area += share * facet.area();
      return 0;
    }
    if (is_steep) total.merge({{1, share * facet.area(), facet.center()}, share * facet.area()});
    return tilt;
  }

  MG_HD void operator()(size_t run, OverhangTotal& total) const {
    for (size_t triangle = run * run_size; triangle < lesser((run + 1) * run_size, mesh.triangle_count);
         ++triangle) {
      const double tilt = add(triangle, total);
      if (degrees != nullptr) degrees[triangle] = tilt;
    }
  }
};

struct Overhang {
  std::optional<OverhangTotal> total;  // None past the limit on work.
  double height = 0;
};

// `degrees`, if given, gets a value for each triangle of `mesh`, which may be the mended surface's first
// ones.
template <class Executor>
Overhang measure_overhang(const Solid<Executor>& solid, const PackedView& mesh, const ShapeOptions& options,
                          double* degrees = nullptr) {
  constexpr double kProbes = 32768;
  Surface<Executor>& surface = solid.surface();
  Executor& executor = surface.executor();
  const Vec3 up = direction_of(options.up);
  const Range heights = executor.reduce(mesh.triangle_count, FindHeights{mesh, up});
  const double bed_height = heights.min + kRoundingShare * surface.surface_box().diagonal();
  // Each of a few large triangles takes many probes, and needs a thread of its own.
  const size_t run_size = static_cast<double>(mesh.triangle_count) < kProbes ? 1 : 8;
  MeasureOverhang measure{mesh, solid.outward(), up, bed_height, options.overhang_degrees, run_size};
  if (!solid.bounds_exactly() && surface.areas().area() > 0) {
    measure.casts_rays = true;
    measure.probes_per_area = kProbes / surface.areas().area();
  }
  Overhang overhang{std::nullopt, greater(heights.max - heights.min, 0.0)};
  const size_t runs = divide_up(mesh.triangle_count, run_size);
  const double budget = limits::search_steps(mesh.triangle_count);
  if (measure.casts_rays && !prepare_rays(solid, runs, measure, budget)) return overhang;
  measure.degrees = degrees;
  overhang.total = reduce_slow(executor, runs, measure);
  return overhang;
}

}  // namespace meshgauge
