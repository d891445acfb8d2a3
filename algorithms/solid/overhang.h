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
  double support_volume = 0;
  uint64_t steps = 0;

  MG_HD void merge(const OverhangTotal& other) {
    triangles.merge(other.triangles);
    area += other.area;
    bed_area += other.bed_area;
    support_volume += other.support_volume;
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
  double floor;
  double bed_height;  // What lies between the two is on the bed.
  double limit_degrees;
  size_t run_size;

  // Where parts touch or cross, rays tell which side of a triangle is solid, and how much of it is buried.
  bool probes_sides;
  bool finds_support;
  SolidRays rays;
  double probes_per_area;

  double* degrees;  // By triangle. May be null.

  // From a point in the frame's coordinates to the part below, or else to the bed.
  MG_HD_CALLED double drop_from(Vec3 point, uint64_t& steps) const {
    const UnitFrame& frame = rays.caster.surface.frame;
    const double to_bed = dot(frame.original(point), up) - floor;
    return lesser(rays.caster.first_after(Ray::along(point, up * -1), rays.gap, 0, steps).depth / frame.scale,
                  to_bed);
  }

  // Its mean drop. Of triangles that are too small for a probe, a few stand for the rest.
  MG_HD double mean_drop(size_t triangle, uint64_t& steps) const {
    const Facet original = facet_of(mesh, triangle);
    const Facet facet = rays.caster.surface.frame.local(original);
    const double wanted = original.area() * probes_per_area;
    if (wanted < 1)
      return random_fraction(1, triangle) < wanted ? drop_from(facet.center(), steps) / wanted : 0;
    // The centres of its n x n equal parts, which give a flat floor exactly.
    const auto side = static_cast<int>(sqrt(wanted));
    double sum = 0;
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) {
        const Vec2 place{(row + 1.0 / 3) / side, (column + 1.0 / 3) / side};
        sum += drop_from(facet.at(row + column < side ? place : Vec2{1 - place.x, 1 - place.y}), steps);
      }
    }
    return sum / (side * side);
  }

  struct Exposure {
    double share;
    double drop;  // The mean over the whole triangle, where the rest counts as 0.
  };

  // The share of the triangle that has the solid above it, or is a sheet, and nothing right below.
  MG_HD_CALLED Exposure exposure_of(size_t triangle, bool faces_down, bool wants_drop,
                                    uint64_t& steps) const {
    const Facet original = facet_of(mesh, triangle);
    const Facet facet = rays.caster.surface.frame.local(original);
    const Vec3 normal = normalized(facet.scaled_normal());
    const auto probes = static_cast<uint64_t>(original.area() * probes_per_area) + 1;
    double exposed = 0;
    double drop = 0;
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
        if (wants_drop) drop += drop_from(point, steps) / greater(layers[own_side], 1);
      }
    }
    return {exposed / static_cast<double>(probes), drop / static_cast<double>(probes)};
  }

  // Returns how steeply it faces down, or 0.
  MG_HD double add(size_t triangle, OverhangTotal& total) const {
    const Facet facet = facet_of(mesh, triangle);
    const Vec3 normal = normalized(facet.scaled_normal());
    if (dot(normal, up) == 0) return 0;
    const double tilt = atan2_degrees(fabs(dot(normal, up)), length(cross(normal, up)));
    const bool is_steep = tilt > limit_degrees + kSlackDegrees;
    const bool is_on_bed = (is_steep || tilt > 60) && Slab::around(facet, up).range.max <= bed_height;
    if (!is_steep && !is_on_bed && degrees == nullptr) return 0;
    const bool faces_down = outward[triangle] * dot(normal, up) < 0;
    const bool wants_drop = finds_support && is_steep && !is_on_bed;
    const auto [share, drop] =
        probes_sides ? exposure_of(triangle, faces_down, wants_drop, total.steps)
                     : Exposure{faces_down ? 1.0 : 0.0,
                                faces_down && wants_drop ? mean_drop(triangle, total.steps) : 0};
    if (share == 0) return 0;
    if (is_on_bed) {
      total.bed_area += share * facet.area();
      return 0;
    }
    if (is_steep) {
      total.merge({{1, share * facet.area(), facet.center()},
                   share * facet.area(),
                   0,
                   drop * facet.area() * fabs(dot(normal, up))});
    }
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

struct OverhangQuery {
  Vec3 up;
  double limit_degrees;
  double layer;
  double* degrees = nullptr;  // If given, it gets a value for each triangle, and no support is found.
  bool is_rough = false;      // With few probes, and as if no bodies touched.
};

template <class Executor>
OverhangQuery overhang_query_for(Surface<Executor>& surface, const ShapeOptions& options,
                                 std::optional<double> unit) {
  return {direction_of(options.up), options.overhang_degrees,
          options.layer_for(unit, surface.surface_box().diagonal())};
}

// `mesh` may be the mended surface's first triangles.
template <class Executor>
Overhang measure_overhang(const Solid<Executor>& solid, const PackedView& mesh, const OverhangQuery& query) {
  const double probes = query.is_rough ? 4096 : 32768;
  Surface<Executor>& surface = solid.surface();
  Executor& executor = surface.executor();
  const Range heights = executor.reduce(mesh.triangle_count, FindHeights{mesh, query.up});
  const double bed_height =
      heights.min + greater(query.layer, kRoundingShare * surface.surface_box().diagonal());
  // Each of a few large triangles takes many probes, and needs a thread of its own.
  const size_t run_size = static_cast<double>(mesh.triangle_count) < probes ? 1 : 8;
  MeasureOverhang measure{mesh,       solid.outward(),     query.up, heights.min,
                          bed_height, query.limit_degrees, run_size};
  const double area = surface.areas().area();
  measure.probes_sides = area > 0 && !solid.bounds_exactly() && !query.is_rough;
  measure.finds_support = query.degrees == nullptr;
  measure.probes_per_area = probes / (area > 0 ? area : squared_length(solid.boundary().box.size()));
  Overhang overhang{std::nullopt, greater(heights.max - heights.min, 0.0)};
  const size_t runs = divide_up(mesh.triangle_count, run_size);
  const double budget = limits::search_steps(mesh.triangle_count);
  if (query.is_rough) {
    measure.rays = SolidRays::of(solid, BvhDetail::kAabbsOnly);
  } else if ((measure.probes_sides || measure.finds_support) && !prepare_rays(solid, runs, measure, budget)) {
    return overhang;
  }
  measure.degrees = query.degrees;
  overhang.total = reduce_slow(executor, runs, measure);
  return overhang;
}

}  // namespace meshgauge
