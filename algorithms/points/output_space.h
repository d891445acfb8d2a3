// The coordinates that points are given and written in: the mesh's own, unless it is normalised.
#pragma once

#include "algorithms/points/request.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct FindSurfaceRadius {
  using Total = Range;
  static constexpr const char* kName = "surface_radius";
  PackedView mesh;
  Vec3 center;
  bool needs_area;

  MG_HD void operator()(size_t triangle, Range& squares) const {
    const Facet facet = facet_of(mesh, triangle);
    if (needs_area && !facet.has_area()) return;
    for (uint32_t side = 0; side < 3; ++side) squares.add(squared_length(facet.corner(side) - center));
  }
};

struct OutputSpace {
  UnitFrame from_mesh{{}, 1};
  UnitFrame to_trees;
  Box box;  // Of the surface.
  bool is_normalized = false;

  template <class Executor>
  static OutputSpace of(Surface<Executor>& surface, std::optional<Normalizing> normalizing) {
    const Box& box = surface.surface_box();
    const UnitFrame frame = surface.frame();
    if (!normalizing) return {.to_trees = frame, .box = box};
    if (box.diagonal() == 0)
      throw Error(ErrorCode::kEmpty, "the surface is a single point, so it can't be normalised");
    const double size = normalizing == Normalizing::kBox ? max_component(box.size()) : radius_of(surface);
    const Vec3 half = box.size() / size / 2;
    return {{box.center(), 1 / size},
            {(frame.origin - box.center()) / size, frame.scale * size},
            {half * -1, half},
            true};
  }

  template <class Executor>
  static double radius_of(Surface<Executor>& surface) {
    const FindSurfaceRadius find{surface.view(), surface.surface_box().center(), surface.has_area()};
    return sqrt(surface.executor().reduce(surface.view().triangle_count, find).max);
  }

  // Rounding must not take a point of the surface out of the box that normalising promises.
  MG_HD Vec3 of_surface(Vec3 point) const {
    if (!is_normalized) return point;
    const Vec3 moved = from_mesh.local(point);
    const auto within = [&](int axis) { return clamped(moved[axis], box.min[axis], box.max[axis]); };
    return {within(0), within(1), within(2)};
  }
};

}  // namespace meshgauge
