// A grid of parallel rays through a box, each at a random place in its cell.
#pragma once

#include "core/geometry/principal_axes.h"
#include "core/geometry/random.h"
#include "mesh/bounds.h"
#include "mesh/spatial/framed_mesh.h"

namespace meshgauge {

// Of the surface itself, as if it were a thin shell.
struct SumSurfaceMoments {
  using Total = Moments;
  static constexpr const char* kName = "surface_moments";
  FramedMesh surface;

  MG_HD void operator()(size_t triangle, Moments& total) const {
    const Facet facet = surface.facet(triangle);
    // The midpoints of its edges have the same moments.
    const double third = facet.area() / 3;
    total.merge(Moments::of_segment((facet.a + facet.b) / 2, {}, third));
    total.merge(Moments::of_segment((facet.b + facet.c) / 2, {}, third));
    total.merge(Moments::of_segment((facet.c + facet.a) / 2, {}, third));
  }
};

struct BoundAlongAxes {
  using Total = FacetBounds;
  static constexpr const char* kName = "bound_along_axes";
  FramedMesh surface;
  Axes axes;

  MG_HD void operator()(size_t triangle, FacetBounds& bounds) const {
    const Facet facet = facet_of(surface.mesh, triangle);
    bounds.add(surface.frame.local(facet).bounds_along(axes), facet.has_area());
  }
};

template <class Executor>
Box surface_box_along(Executor& executor, const FramedMesh& surface, const Axes& axes) {
  return executor.reduce(surface.mesh.triangle_count, BoundAlongAxes{surface, axes}).of_surface();
}

// A box along a surface's principal axes. Sampling treats it as a cube, so that a plate or a rod costs no
// more than a block, however it is turned.
struct SampledBox {
  Axes axes;
  Box box;  // Along those.

  template <class Executor>
  static SampledBox around(Executor& executor, const FramedMesh& surface) {
    const Moments moments = executor.reduce(surface.mesh.triangle_count, SumSurfaceMoments{surface});
    const std::optional<Matrix> inertia = MassProperties::of(moments, {}, {{}, {1, 1, 1}}).inertia;
    const Axes axes = inertia ? PrincipalAxes::of(*inertia).axes : Axes();
    return {axes, surface_box_along(executor, surface, axes)};
  }

  SampledBox grown(double margin) const { return {axes, box.grown(margin)}; }
  double volume() const { return box.size().x * box.size().y * box.size().z; }

  // For coordinates from 0 to 1.
  MG_HD Vec3 stretched(Vec3 step) const {
    return axes.combined({step.x * box.size().x, step.y * box.size().y, step.z * box.size().z});
  }
  MG_HD Vec3 point(Vec3 place) const { return axes.combined(box.min) + stretched(place); }
};

// The rays cross the box from z = 0 to 1, at a slant that no face is likely to share. They are numbered in
// blocks of 2 x 2, whose differences show the variance.
class RayGrid {
 public:
  static constexpr double kSlantX = 0.2718;
  static constexpr double kSlantY = 0.3821;
  static constexpr double kMaxCells = 0x1p20;  // Along a side of the box.

  RayGrid(const SampledBox& box, double cells, uint64_t seed)
      : box_(box), cells_(ceil(clamped(cells, 2.0, kMaxCells))), seed_(seed) {
    const Vec3 size = box.box.size();
    const Vec3 depth = box.axes.z / size.z;
    to_grid_ = {(box.axes.x / size.x + depth * kSlantX) * cells_,
                (box.axes.y / size.y + depth * kSlantY) * cells_, depth};
    corner_ = to_grid_(box.point({}));
    blocks_x_ = static_cast<uint64_t>(cells_ * (1 + kSlantX)) / 2 + 1;
    blocks_y_ = static_cast<uint64_t>(cells_ * (1 + kSlantY)) / 2 + 1;
  }

  MG_HD const SampledBox& box() const { return box_; }
  MG_HD double cells() const { return cells_; }
  MG_HD uint64_t seed() const { return seed_; }
  MG_HD uint64_t columns() const { return 2 * blocks_x_; }
  MG_HD uint64_t rows() const { return 2 * blocks_y_; }
  MG_HD uint64_t block_count() const { return blocks_x_ * blocks_y_; }

  // What one ray stands for, from depth 0 to 1.
  double ray_volume() const { return box_.volume() / (cells_ * cells_); }

  // Its column and row, which are the same all along a ray, and its depth.
  MG_HD Vec3 grid_place(Vec3 point) const { return to_grid_(point) - corner_; }
  MG_HD Facet grid_place(const Facet& facet) const {
    return {grid_place(facet.a), grid_place(facet.b), grid_place(facet.c)};
  }

  MG_HD uint64_t ray_in(uint64_t column, uint64_t row) const {
    return (row / 2 * blocks_x_ + column / 2) * 4 + row % 2 * 2 + column % 2;
  }

  // The grid place of a cell's ray at depth 0.
  MG_HD Vec3 start_in(uint64_t column, uint64_t row) const {
    const uint64_t bits = random_bits(seed_, ray_in(column, row));
    const auto along = [](uint64_t cell, uint64_t share) {
      return (static_cast<double>(static_cast<int64_t>(cell << 32 | share)) + 0.5) * 0x1p-32;
    };
    return {along(column, bits >> 32), along(row, bits & 0xFFFFFFFF), 0};
  }

  // Where a ray starts and which way it runs, in the coordinates of SampledBox::point().
  MG_HD Vec3 box_start_of(uint64_t ray) const {
    return start_in(ray / 4 % blocks_x_ * 2 + ray % 2, ray / 4 / blocks_x_ * 2 + ray / 2 % 2) / cells_;
  }
  static MG_HD Vec3 box_direction() { return {-kSlantX, -kSlantY, 1}; }

 private:
  SampledBox box_;
  double cells_;
  uint64_t seed_;
  Axes to_grid_;
  Vec3 corner_{};
  uint64_t blocks_x_ = 0;
  uint64_t blocks_y_ = 0;
};

}  // namespace meshgauge
