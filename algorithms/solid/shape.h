// A surface apart from its indexing: equal positions are one vertex. It keeps what the optional sections
// share.
#pragma once

#include "algorithms/solid/hull/hull_candidates.h"
#include "algorithms/solid/solid.h"

namespace meshgauge {

template <class Executor>
class Shape {
 public:
  explicit Shape(Surface<Executor>& surface)
      : welded_(surface), negative_volumes_(surface.mesh().info.negative_volumes) {
    if (surface.welding().was_done) return;
    Executor& executor = surface.executor();
    const PackedView& mesh = surface.view();
    BufferOf<Executor, uint32_t> firsts;
    if (count_duplicates(executor, mesh.vertex_count, SamePosition<PackedView>{mesh}, &firsts) == 0) return;
    welded_.edit(0, [&](Triangle* triangles) {
      executor.for_each(mesh.triangle_count, RenumberTriangles{firsts.data(), triangles});
    });
  }

  static Shape& of(Surface<Executor>& surface) {
    if (!surface.shape()) surface.shape() = std::make_shared<Shape>(surface);
    return *surface.shape();
  }

  // Triangles have the same numbers in it.
  Surface<Executor>& welded() { return *welded_; }

  const Intersections<Executor>& intersections() {
    if (!intersections_) intersections_ = find_intersections(*welded_, welded_->frame());
    return *intersections_;
  }

  // `surface` is the one that this is the shape of. It must have a vertex. Nothing past the limit on work.
  const std::optional<ConvexHull>& hull(Surface<Executor>& surface) {
    if (!has_sought_hull_) hull_ = convex_hull_of(hull_candidates(surface), surface.executor().workers());
    has_sought_hull_ = true;
    return hull_;
  }

  // For these two it must have a triangle. Those for the last options are kept.
  const SolidBoundary<Executor>& boundary(std::optional<Length> gap) {
    if (!boundary_ || boundary_->gap != gap) {
      solid_.reset();
      boundary_.emplace(*welded_, gap, negative_volumes_,
                        [this]() -> const Intersections<Executor>& { return intersections(); });
    }
    return *boundary_;
  }

  const Solid<Executor>& solid(const SolidOptions& options) {
    if (!solid_ || solid_options_ != options) {
      solid_.emplace(boundary(options.gap), options);
      solid_options_ = options;
    }
    return *solid_;
  }

 private:
  EditableSurface<Executor> welded_;
  std::span<const NegativeVolume> negative_volumes_;
  std::optional<Intersections<Executor>> intersections_;
  std::optional<SolidBoundary<Executor>> boundary_;
  std::optional<Solid<Executor>> solid_;
  SolidOptions solid_options_;
  std::optional<ConvexHull> hull_;
  bool has_sought_hull_ = false;
};

}  // namespace meshgauge
