// Marks the cells of a grid that the surface touches.
#pragma once

#include "algorithms/points/output_space.h"
#include "core/geometry/triangle_box.h"
#include "mesh/spatial/obb_bvh4.h"

namespace meshgauge {

// An item is a column of cells along z, whose triangles one thick ray finds.
struct MarkTouchedCells {
  static constexpr const char* kName = "mark_touched_cells";
  static constexpr bool kIsSlow = true;
  PackedView mesh;
  ObbBvh4 tree;
  OutputSpace space;
  PointResult::Grid grid;
  uint64_t side;
  uint64_t first_cell;  // Only these are wanted, in the order of the output.
  uint64_t end_cell;
  uint8_t* marks;  // For those. They start as 0.

  size_t count() const { return divide_up(end_cell, side) - first_cell / side; }

  // The outermost borders lie further out, so that rounding can't lose a face that lies on one.
  MG_HD double border(int axis, uint64_t cell) const {
    const double outward = (cell == side ? 1 : 0) - (cell == 0 ? 1 : 0);
    return grid.origin[axis] + (static_cast<double>(cell) - 0.5 + outward) * grid.spacing;
  }

  // It includes the heights at which the facet passes through the column.
  static MG_HD Range heights_within(const Facet& facet, const Box& column) {
    const Box bounds = facet.bounds();
    const Vec3 normal = facet.scaled_normal();
    if (!(fabs(normal.z) > 1e-6 * facet.squared_longest_edge())) return {bounds.min.z, bounds.max.z};
    const Vec3 offset = column.center() - facet.a;
    const double middle = facet.a.z - (normal.x * offset.x + normal.y * offset.y) / normal.z;
    const double reach =
        (fabs(normal.x) * column.size().x + fabs(normal.y) * column.size().y) / fabs(2 * normal.z);
    return {greater(bounds.min.z, middle - reach), lesser(bounds.max.z, middle + reach)};
  }

  MG_HD_CALLED void mark(uint32_t triangle, uint64_t bottom_cell, Box box) const {
    const Facet own = facet_of(mesh, triangle);
    const Facet facet{space.of_surface(own.a), space.of_surface(own.b), space.of_surface(own.c)};
    if (!facet.bounds().overlaps(box) || !own.has_area()) return;
    const TriangleAgainstBoxes test(facet);
    if (test.has_separating_edge(2, box)) return;
    const Range heights = heights_within(facet, box);
    const auto cell_at = [&](double height, double margin) {
      const double level = (height - grid.origin.z) / grid.spacing + margin;
      return bottom_cell + static_cast<uint64_t>(clamped(level, 0.0, static_cast<double>(side)));
    };
    const uint64_t end = lesser(end_cell, cell_at(heights.max, 1.75));
    for (uint64_t cell = greater(first_cell, cell_at(heights.min, -0.75)); cell < end; ++cell) {
      box.min.z = border(2, cell - bottom_cell);
      box.max.z = border(2, cell - bottom_cell + 1);
      if (marks[cell - first_cell] == 0 && test.touches(box)) marks[cell - first_cell] = 1;
    }
  }

  MG_HD void operator()(size_t item) const {
    const uint64_t column = first_cell / side + item;
    const uint64_t x = column / side;
    const uint64_t y = column % side;
    const Box box{{border(0, x), border(1, y), border(2, 0)},
                  {border(0, x + 1), border(1, y + 1), border(2, side)}};
    if (!box.overlaps(space.box)) return;
    // Clipped to the surface's box, since the tree can be searched only from nearby.
    const auto clipped = [&](Vec3 point) {
      const auto along = [&](int axis) {
        return clamped(point[axis], space.box.min[axis], space.box.max[axis]);
      };
      return space.to_trees.local(Vec3{along(0), along(1), along(2)});
    };
    const Box searched{clipped(box.min), clipped(box.max)};
    const double deepest = kInfinity;
    tree.traverse_ray({searched.center().x, searched.center().y, searched.min.z}, {0, 0, 1},
                      0.501 * length(Vec3{searched.size().x, searched.size().y, 0}), deepest,
                      [&](const ObbBvh4::Entry& entry) { mark(entry.triangle, column * side, box); });
  }
};

}  // namespace meshgauge
