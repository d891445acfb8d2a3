// The surface that a printer would have to support.
#pragma once

#include "algorithms/solid/inside.h"
#include "algorithms/solid/probe_pieces.h"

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

struct SupportTotal {
  double volume = 0;
  uint64_t steps = 0;

  MG_HD void merge(const SupportTotal& other) {
    volume += other.volume;
    steps += other.steps;
  }
};

MG_HD uint32_t side_probes_on(const Facet& facet, double probes_per_area) {
  return static_cast<uint32_t>(facet.area() * probes_per_area) + 1;
}

// An item is a run of pieces.
struct MeasureOverhang {
  using Total = SupportTotal;
  static constexpr const char* kName = "overhang";
  // A chamfer that was drawn at the limit must not count by its rounding.
  static constexpr double kSlackDegrees = 0.01;
  PackedView mesh;
  const int8_t* outward;
  Vec3 up;
  double floor;
  double bed_height;  // What lies between the two is on the bed.
  double limit_degrees;
  const ProbePiece* pieces;
  size_t piece_count;
  size_t run_size;

  // Where parts touch or cross, rays tell which side of a triangle is solid, and how much of it is buried.
  bool probes_sides;
  bool finds_support;
  SolidRays rays;
  double probes_per_area;

  // By piece: how many of its probes overhang, or less how many lie on the bed. Without `probes_sides` a
  // triangle has one. It is null while the work is only being judged.
  float* exposures;
  double* degrees;  // By triangle. May be null.

  // From a point in the frame's coordinates to the part below, or else to the bed.
  MG_HD_CALLED double drop_from(Vec3 point, uint64_t& steps) const {
    const UnitFrame& frame = rays.caster.surface.frame;
    const double to_bed = dot(frame.original(point), up) - floor;
    return lesser(rays.caster.first_after(Ray::along(point, up * -1), rays.gap, 0, steps).depth / frame.scale,
                  to_bed);
  }

  // The piece's part of the triangle's mean drop. Of triangles that are too small for a probe, a few stand
  // for the rest.
  MG_HD double mean_drop(ProbePiece piece, uint64_t& steps) const {
    const Facet original = facet_of(mesh, size_t{piece.triangle});
    const Facet facet = rays.caster.surface.frame.local(original);
    const double wanted = original.area() * probes_per_area;
    if (wanted < 1)
      return random_fraction(1, piece.triangle) < wanted ? drop_from(facet.center(), steps) / wanted : 0;
    // The centres of its n x n equal parts, which give a flat floor exactly.
    const auto side = static_cast<uint32_t>(sqrt(wanted));
    double sum = 0;
    for (uint32_t cell = piece.first_of(side * side); cell < piece.end_of(side * side); ++cell) {
      const uint32_t row = cell / side;
      const uint32_t column = cell % side;
      const Vec2 place{(row + 1.0 / 3) / side, (column + 1.0 / 3) / side};
      sum += drop_from(facet.at(row + column < side ? place : Vec2{1 - place.x, 1 - place.y}), steps);
    }
    return sum / (side * side);
  }

  struct Exposure {
    double probes;
    double drop;  // The piece's part of the mean over the whole triangle, where the rest counts as 0.
  };

  // Of the probes that have the solid above them, or lie on a sheet, and have nothing right below.
  MG_HD_CALLED Exposure exposure_of(ProbePiece piece, bool faces_down, bool wants_drop,
                                    uint64_t& steps) const {
    const size_t triangle = piece.triangle;
    const Facet original = facet_of(mesh, triangle);
    const Facet facet = rays.caster.surface.frame.local(original);
    const Vec3 normal = normalized(facet.scaled_normal());
    const uint32_t probes = side_probes_on(original, probes_per_area);
    double exposed = 0;
    double drop = 0;
    for (uint64_t probe = piece.first_of(probes); probe < piece.end_of(probes); ++probe) {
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
    return {exposed, drop / probes};
  }

  struct Verdict {
    double exposure = 0;
    double tilt = 0;  // How steeply it faces down.
  };

  MG_HD Verdict judge(ProbePiece piece, SupportTotal& total) const {
    const Facet facet = facet_of(mesh, size_t{piece.triangle});
    const Vec3 normal = normalized(facet.scaled_normal());
    const bool faces_down = outward[piece.triangle] * dot(normal, up) < 0;
    if (dot(normal, up) == 0 || (!probes_sides && !faces_down)) return {};
    const double tilt = atan2_degrees(fabs(dot(normal, up)), length(cross(normal, up)));
    const bool is_steep = tilt > limit_degrees + kSlackDegrees;
    const bool is_on_bed = (is_steep || tilt > 60) && Slab::around(facet, up).range.max <= bed_height;
    if (!is_steep && !is_on_bed && degrees == nullptr) return {};
    const bool wants_drop = finds_support && is_steep && !is_on_bed;
    const auto [probes, drop] = probes_sides ? exposure_of(piece, faces_down, wants_drop, total.steps)
                                             : Exposure{piece.number == 0 ? 1.0 : 0.0,
                                                        wants_drop ? mean_drop(piece, total.steps) : 0};
    total.volume += drop * facet.area() * fabs(dot(normal, up));
    if (probes == 0 || is_on_bed) return {-probes};
    return {is_steep ? probes : 0, tilt};
  }

  MG_HD void operator()(size_t run, SupportTotal& total) const {
    for (size_t piece = run * run_size; piece < lesser((run + 1) * run_size, piece_count); ++piece) {
      const Verdict verdict = judge(pieces[piece], total);
      if (exposures != nullptr) exposures[piece] = static_cast<float>(verdict.exposure);
      if (degrees != nullptr) degrees[pieces[piece].triangle] = verdict.tilt;
    }
  }
};

struct OverhangTotal {
  Flaw triangles;
  double area = 0;
  double bed_area = 0;
  double support_volume = 0;

  MG_HD void merge(const OverhangTotal& other) {
    triangles.merge(other.triangles);
    area += other.area;
    bed_area += other.bed_area;
    support_volume += other.support_volume;
  }
};

// An item is a run of triangles.
struct SumOverhangAreas {
  using Total = OverhangTotal;
  static constexpr const char* kName = "overhang_areas";
  PackedView mesh;
  const uint32_t* first_pieces;
  const ProbePiece* pieces;
  const float* exposures;
  double probes_per_area;  // 0 if no sides were probed.
  size_t run_size;

  MG_HD void operator()(size_t run, OverhangTotal& total) const {
    for (size_t triangle = run * run_size; triangle < lesser((run + 1) * run_size, mesh.triangle_count);
         ++triangle) {
      const uint32_t first = first_pieces[triangle];
      double probes = 0;
      for (uint32_t piece = first; piece < first + pieces[first].count; ++piece) probes += exposures[piece];
      if (probes == 0) continue;
      const Facet facet = facet_of(mesh, triangle);
      const double area = fabs(probes) / side_probes_on(facet, probes_per_area) * facet.area();
      total.merge(probes < 0 ? OverhangTotal{{}, 0, area} : OverhangTotal{{1, area, facet.center()}, area});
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

  double probes() const { return is_rough ? 4096 : 32768; }
};

template <class Executor>
OverhangQuery overhang_query_for(Surface<Executor>& surface, const ShapeOptions& options,
                                 std::optional<double> unit) {
  return {direction_of(options.up), options.overhang_degrees,
          options.layer_for(unit, surface.surface_box().diagonal())};
}

// They serve any way up.
template <class Executor>
ProbePieces<Executor> overhang_probes_on(const Solid<Executor>& solid, const PackedView& mesh,
                                         const OverhangQuery& query) {
  const double area = solid.surface().areas().area();
  const double per_area = query.probes() / (area > 0 ? area : squared_length(solid.boundary().box.size()));
  // A triangle that gets a value stays in one piece.
  return {solid.surface().executor(), mesh, per_area, query.degrees == nullptr && area > 0};
}

// `mesh` may be the mended surface's first triangles.
template <class Executor>
Overhang measure_overhang(const Solid<Executor>& solid, const PackedView& mesh, const OverhangQuery& query,
                          const ProbePieces<Executor>& probes) {
  Surface<Executor>& surface = solid.surface();
  Executor& executor = surface.executor();
  Range heights = executor.reduce(mesh.triangle_count, FindHeights{mesh, query.up});
  if (const PackedView sheets = solid.mended().cancelled_triangles(); sheets.triangle_count > 0)
    heights.merge(executor.reduce(sheets.triangle_count, FindHeights{sheets, query.up}));
  const double bed_height =
      heights.min + greater(query.layer, kRoundingShare * surface.surface_box().diagonal());
  // In a large mesh, most triangles get no probe.
  const size_t run_size = static_cast<double>(mesh.triangle_count) < query.probes() ? 1 : 8;
  MeasureOverhang measure{mesh,
                          solid.outward(),
                          query.up,
                          heights.min,
                          bed_height,
                          query.limit_degrees,
                          probes.pieces.data(),
                          probes.pieces.size(),
                          run_size};
  measure.probes_sides = surface.areas().area() > 0 && !solid.bounds_exactly() && !query.is_rough;
  measure.finds_support = query.degrees == nullptr;
  measure.probes_per_area = probes.per_area;
  Overhang overhang{std::nullopt, greater(heights.max - heights.min, 0.0)};
  const size_t runs = divide_up(probes.pieces.size(), run_size);
  const double budget = limits::search_steps(mesh.triangle_count);
  if (query.is_rough) {
    measure.rays = SolidRays::of(solid, BvhDetail::kAabbsOnly);
  } else if ((measure.probes_sides || measure.finds_support) && !prepare_rays(solid, runs, measure, budget)) {
    return overhang;
  }
  auto exposures = executor.template allocate<float>(probes.pieces.size());
  measure.exposures = exposures.data();
  measure.degrees = query.degrees;
  const double support_volume = reduce_slow(executor, runs, measure).volume;
  const SumOverhangAreas sum{mesh,
                             probes.firsts.data(),
                             probes.pieces.data(),
                             exposures.data(),
                             measure.probes_sides ? probes.per_area : 0,
                             run_size};
  overhang.total.emplace(executor.reduce(divide_up(mesh.triangle_count, run_size), sum)).support_volume =
      support_volume;
  return overhang;
}

template <class Executor>
Overhang measure_overhang(const Solid<Executor>& solid, const PackedView& mesh, const OverhangQuery& query) {
  return measure_overhang(solid, mesh, query, overhang_probes_on(solid, mesh, query));
}

}  // namespace meshgauge
