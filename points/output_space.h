// The coordinates that points are given and written in: the mesh's own, unless it is normalised.
#pragma once

#include "points/request.h"
#include "surface/surface.h"

namespace meshgauge {

struct FindSurfaceRadius {
  using Total = Range;
  static constexpr const char* kName = "surface_radius";
  PackedView mesh;
  Vec3 center;

  MG_HD void operator()(size_t corner, Range& squares) const {
    squares.add(squared_length(mesh.position(mesh.vertex_at(static_cast<uint32_t>(corner))) - center));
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
    const UnitFrame frame = UnitFrame::around(box);
    if (!normalizing) return {.to_trees = frame, .box = box};
    if (box.diagonal() == 0)
      throw Error(ErrorCode::kEmpty, "the surface is a single point, so it can't be normalised");
    const PackedView& mesh = surface.view();
    const double size = normalizing == Normalizing::kBox
                            ? largest_of(box.size())
                            : sqrt(surface.executor()
                                       .reduce(3 * mesh.triangle_count, FindSurfaceRadius{mesh, frame.origin})
                                       .max);
    const Vec3 half = box.size() / size / 2;
    return {{frame.origin, 1 / size}, {{}, frame.scale * size}, {half * -1, half}, true};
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
