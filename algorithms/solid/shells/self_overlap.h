// Whether a watertight, oriented surface passes through itself so far that its volume is wrong. The exact
// search takes several times as long as a whole report. This takes one pass, which finds the winding number
// at a coarse grid of points.
#pragma once

#include "core/exec/atomics.h"
#include "core/geometry/ray.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

// Columns along z. In its coordinates they stand at x and y from 1 to kSide, and have points at z from 1 to
// kLayers.
struct WindingGrid {
  static constexpr int kSide = 8;
  static constexpr int kLayers = 32;
  static constexpr size_t kColumns = size_t{kSide} * kSide;

  Vec3 corner;
  Vec3 scale;
  uint32_t* changes;  // Of the winding number, from the point below each. They are signed.

  MG_HD Vec3 local(Vec3 point) const {
    // The odd offsets keep the points off the faces of symmetric parts.
    const Vec3 offset = point - corner;
    return {offset.x * scale.x + 0.5137, offset.y * scale.y + 0.4781, offset.z * scale.z + 0.5171};
  }
};

template <class View>
struct CrossWindingGrid {
  static constexpr const char* kName = "cross_winding_grid";
  View mesh;
  WindingGrid grid;

  MG_HD void operator()(size_t triangle) const {
    const Facet given = facet_of(mesh, triangle);
    const Facet facet{grid.local(given.a), grid.local(given.b), grid.local(given.c)};
    const Box box = facet.bounds();
    // A triangle without area may lie beyond the grid.
    const auto column_below = [](double place) {
      return static_cast<int>(clamped(place, 0.0, double{WindingGrid::kSide}));
    };
    for (int x = column_below(box.min.x) + 1; x <= column_below(box.max.x); ++x) {
      for (int y = column_below(box.min.y) + 1; y <= column_below(box.max.y); ++y) cross(facet, x, y);
    }
  }

  MG_HD void cross(const Facet& facet, int x, int y) const {
    const Vec3 foot{1.0 * x, 1.0 * y, 0};
    const RayCrossing crossing = crossing_of_z_axis({facet.a - foot, facet.b - foot, facet.c - foot});
    if (crossing.sign == 0 || !(crossing.depth < WindingGrid::kLayers)) return;
    const int column = (x - 1) * WindingGrid::kSide + y - 1;
    const int place = column * WindingGrid::kLayers + static_cast<int>(greater(crossing.depth, 0.0));
    atomic_add(grid.changes + place, static_cast<uint32_t>(-crossing.sign));
  }
};

// Numbers of points, by their winding number.
struct WindingCounts {
  uint64_t plus_one = 0;
  uint64_t minus_one = 0;
  uint64_t beyond_one = 0;

  MG_HD void merge(const WindingCounts& other) {
    plus_one += other.plus_one;
    minus_one += other.minus_one;
    beyond_one += other.beyond_one;
  }
};

struct CountGridWindings {
  using Total = WindingCounts;
  static constexpr const char* kName = "count_grid_windings";
  const uint32_t* changes;

  MG_HD void operator()(size_t column, WindingCounts& counts) const {
    int winding = 0;
    for (int layer = 0; layer < WindingGrid::kLayers; ++layer) {
      winding += static_cast<int>(changes[column * WindingGrid::kLayers + layer]);
      counts.merge({winding == 1 ? 1U : 0U, winding == -1 ? 1U : 0U, winding * winding > 1 ? 1U : 0U});
    }
  }
};

template <class Executor, class View>
bool overlaps_itself(Surface<Executor, View>& surface) {
  const Box& box = surface.surface_box();
  const Vec3 size = box.size();
  if (!(min_component(size) > kRoundingShare * box.diagonal())) return false;
  Executor& executor = surface.executor();
  auto changes = executor.template filled<uint32_t>(WindingGrid::kColumns * WindingGrid::kLayers, 0);
  const Vec3 scale{WindingGrid::kSide / size.x, WindingGrid::kSide / size.y, WindingGrid::kLayers / size.z};
  executor.for_each(surface.view().triangle_count,
                    CrossWindingGrid<View>{surface.view(), {box.min, scale, changes.data()}});
  const auto [plus_one, minus_one, beyond_one] =
      executor.reduce(WindingGrid::kColumns, CountGridWindings{changes.data()});
  // A separate body may be inside out, but a part of one shell may not.
  const ShellCounts& counts = surface.shell_counts();
  const bool is_one_shell = counts.shells == 1 && counts.nonmanifold_vertices == 0;
  const uint64_t wrong = beyond_one + (is_one_shell ? lesser(plus_one, minus_one) : 0);
  // A point or two may fall into a fold that has next to no volume.
  return wrong > 2 && 100 * wrong > plus_one + minus_one + beyond_one;
}

}  // namespace meshgauge
