#pragma once

#include "mesh/surface/surface.h"
#include "mesh/weld.h"

namespace meshgauge {

// Takes a triangle out, and leaves the others their numbers.
MG_HD Triangle collapsed(Triangle triangle) { return {triangle.a, triangle.a, triangle.a}; }

// Another surface, until it is edited. From then on it has triangles of its own, on the other's vertices.
template <class Executor>
class EditableSurface {
 public:
  explicit EditableSurface(Surface<Executor>& original) : original_(original) {}

  Surface<Executor>& operator*() const { return own_ ? *own_ : original_; }
  Surface<Executor>* operator->() const { return &**this; }

  // change(triangles) gets a copy, with room for `added` more at the end. Until it returns, this is as
  // before.
  template <class Change>
  void edit(size_t added, const Change& change) {
    Executor& executor = original_.executor();
    PackedView view = (*this)->view();
    check_limit(view.triangle_count + added, limits::kTriangles, "triangles, with those that repair it,");
    auto triangles = executor.template allocate<Triangle>(view.triangle_count + added);
    executor.for_each(view.triangle_count, CopyTriangles{view.triangles, triangles.data()});
    change(triangles.data());
    view.triangles = triangles.data();
    view.triangle_count = triangles.size();
    own_ = std::make_unique<Surface<Executor>>(executor, view);
    own_->expect(needs::kShape);
    triangles_ = std::move(triangles);
  }

 private:
  Surface<Executor>& original_;
  BufferOf<Executor, Triangle> triangles_;
  std::unique_ptr<Surface<Executor>> own_;
};

}  // namespace meshgauge
