// The two corrections that lead from the exact moments of the capped surface to those of the solid. Each is
// zero nearly everywhere, so a few samples measure it well. Volumes count in those that one ray stands for.
#pragma once

#include "algorithms/solid/volume/cap_winding.h"
#include "algorithms/solid/volume/crossings.h"
#include "core/exec/slow_items.h"

namespace meshgauge {

struct Correction {
  Moments moments;
  double variance = 0;  // Of its volume.
  double doubtful = 0;  // The volumes where the winding number is near 1/2,
  double multiple = 0;  // and where it is beyond 1 or -1.
  uint64_t steps = 0;

  MG_HD void merge(const Correction& other) {
    moments.merge(other.moments);
    variance += other.variance;
    doubtful += other.doubtful;
    multiple += other.multiple;
    steps += other.steps;
  }

  // integrate(ray, correction) adds a ray. The contrast of the four has no linear trend in it, and its square
  // is on average the sum of their variances, or more.
  template <class Integrate>
  MG_HD void add_block(uint64_t block, const Integrate& integrate) {
    double contrast = 0;
    for (uint64_t ray = 0; ray < 4; ++ray) {
      Correction own;
      integrate(4 * block + ray, own);
      contrast += own.moments.volume / (ray == 0 || ray == 3 ? 6 : -6);
      merge(own);
    }
    variance += contrast * contrast;
  }

  Correction times(double factor) const {
    return {moments.times(factor), variance * factor * factor, doubtful * factor, multiple * factor, steps};
  }
};

// From what the triangles' `outward` implies to where the capped surface's winding number isn't 0.
struct IntegrateOverlaps {
  using Total = Correction;
  static constexpr const char* kName = "integrate_overlaps";
  RayGrid grid;
  CrossingList list;
  bool is_cut;  // As in CapWinding.

  MG_HD void operator()(size_t next, Correction& total) const {
    const uint64_t block = list.rays[next] / 4;
    if (next > 0 && list.rays[next - 1] / 4 == block) return;
    total.add_block(block, [&](uint64_t ray, Correction& own) {
      int winding = 0;
      int implied = 0;
      for (double depth = 0; list.is_on(next, ray); ++next) {
        const PackedCrossing crossing(list.crossings[next]);
        const double length = crossing.depth() - depth;
        if (const int missing = (winding > 0 || (winding < 0 && !is_cut) ? 1 : 0) - implied; missing != 0) {
          const Vec3 middle = grid.box_start_of(ray) + RayGrid::box_direction() * (depth + length / 2);
          own.moments.merge(Moments::of_segment(grid.box().point(middle),
                                                grid.box().stretched(RayGrid::box_direction() * length),
                                                missing * length));
        }
        if (winding < -1 || winding > 1) own.multiple += length;
        winding += crossing.winding_step();
        implied += crossing.winding_step() * crossing.outward();
        depth = crossing.depth();
      }
      if (winding != 0) own = {};  // It passed within rounding of a vertex.
    });
  }
};

// From there, or else from nothing, to where the open surface's winding number is at least 1/2. Each ray is
// sampled once in each cell of depth.
struct IntegrateNearHoles {
  using Total = Correction;
  static constexpr const char* kName = "integrate_holes";
  RayGrid grid;
  CrossingList list;
  CapWinding caps;
  bool starts_from_capped;

  MG_HD void operator()(size_t block, Correction& total) const {
    size_t next = partition_point(0, list.size, [&](size_t index) { return list.rays[index] / 4 < block; });
    const auto cells = static_cast<uint64_t>(grid.cells());
    const double step = 1 / grid.cells();
    total.add_block(block, [&](uint64_t ray, Correction& own) {
      const Vec3 start = grid.box_start_of(ray);
      int winding = 0;
      for (uint64_t cell = 0; cell < cells; ++cell) {
        const double depth =
            (static_cast<double>(cell) + random_fraction(~grid.seed(), ray * cells + cell)) * step;
        const Vec3 place = start + RayGrid::box_direction() * depth;
        if (lesser(place.x, place.y) < 0 || greater(place.x, place.y) >= 1) continue;
        for (; list.is_on(next, ray) && PackedCrossing(list.crossings[next]).depth() < depth; ++next) {
          winding += PackedCrossing(list.crossings[next]).winding_step();
        }
        const Vec3 point = grid.box().point(place);
        const double magnitude = caps.magnitude_at(point, winding, own.steps);
        const int missing =
            (magnitude >= 0.5 ? 1 : 0) - (starts_from_capped && caps.magnitude_of(winding) > 0 ? 1 : 0);
        if (missing != 0) own.moments.merge(Moments::of_segment(point, {}, missing * step));
        if (fabs(magnitude - 0.5) < 0.25) own.doubtful += step;
      }
      while (list.is_on(next, ray)) ++next;
    });
  }
};

// The magnitude of the caps' winding number on the sides of a box.
struct ProbeSides {
  using Total = Range;
  static constexpr const char* kName = "probe_sides";
  static constexpr size_t kSteps = 7;
  static constexpr size_t kProbes = 6 * kSteps * kSteps;
  SampledBox box;
  CapWinding caps;

  MG_HD void operator()(size_t probe, Range& magnitudes) const {
    const auto share = [](size_t number) { return (static_cast<double>(number % kSteps) + 0.5) / kSteps; };
    const Vec3 place{static_cast<double>(probe % 2), share(probe / 6), share(probe / 6 / kSteps)};
    const auto axis = static_cast<int>(probe % 6 / 2);
    const Vec3 turned{place[axis], place[(axis + 1) % 3], place[(axis + 2) % 3]};
    uint64_t steps = 0;
    magnitudes.add(fabs(caps.at(box.point(turned), 1.0 / 32, steps).value));
  }
};

// What the caps' winding number can cost at a few points in a box.
struct ProbeCost {
  using Total = Steps;
  static constexpr const char* kName = "probe_cost";
  static constexpr size_t kProbes = 8;
  SampledBox box;
  CapWinding caps;

  MG_HD void operator()(size_t probe, Steps& total) const {
    const Vec3 place{random_fraction(0, probe), random_fraction(1, probe), random_fraction(2, probe)};
    caps.at(box.point(place), CapWinding::kFineTolerance, total.steps);
  }
};

}  // namespace meshgauge
