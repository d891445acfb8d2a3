#pragma once

#include "mesh/used_vertices.h"
#include "surface/surface.h"

namespace meshgauge {

// A surface itself, or for a cloud one whose collapsed triangles are its points.
template <class Executor>
class SurfaceOrCloud {
 public:
  explicit SurfaceOrCloud(Surface<Executor>& given) : given_(given) {
    const PackedView& view = given.view();
    if (view.triangle_count > 0) return;
    check_limit(view.vertex_count, limits::kTriangles, "points");
    Executor& executor = given.executor();
    triangles_ = executor.template allocate<Triangle>(view.vertex_count);
    executor.for_each(view.vertex_count, PointsAsTriangles{nullptr, triangles_.data()});
    points_.emplace(executor,
                    PackedView{view.positions, triangles_.data(), view.vertex_count, view.vertex_count});
  }

  bool is_cloud() const { return points_.has_value(); }
  Surface<Executor>& operator*() { return points_ ? *points_ : given_; }
  Surface<Executor>* operator->() { return &**this; }

 private:
  Surface<Executor>& given_;
  BufferOf<Executor, Triangle> triangles_;
  std::optional<Surface<Executor>> points_;
};

}  // namespace meshgauge
