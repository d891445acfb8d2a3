#pragma once

#include "mesh/surface/surface.h"
#include "mesh/weld.h"

namespace meshgauge {

// Takes a triangle out, and leaves the others their numbers.
MG_HD Triangle collapsed(Triangle triangle) { return {triangle.a, triangle.a, triangle.a}; }

// The triangles from `first` on, and below `end`.
inline PackedView triangles_between(const PackedView& mesh, size_t first, size_t end) {
  return {mesh.positions, mesh.triangles + first, mesh.vertex_count, end - first};
}

template <class Executor>
void copy_triangles_from_host(Executor& executor, std::span<const Triangle> triangles, Triangle* to) {
  const auto uploaded = executor.template upload<Triangle>(triangles);
  executor.for_each(triangles.size(), CopyTriangles{uploaded.data(), to});
}

// Another surface, until it is edited. From then on it has triangles of its own, on the other's vertices.
template <class Executor>
class EditableSurface {
 public:
  explicit EditableSurface(Surface<Executor>& original) : original_(original) {}

  Surface<Executor>& operator*() const { return own_ ? *own_ : original_; }
  Surface<Executor>* operator->() const { return &**this; }

  bool is_edited() const { return own_ != nullptr; }

  // change(triangles) gets a copy, with room for `added` more at the end. Until it returns, this is as
  // before.
  template <class Change>
  void edit(size_t added, const Change& change) {
    edit_on((*this)->view().positions, (*this)->view().vertex_count, added, change);
  }

  // The same on other positions, which start with the present ones and must outlive it.
  template <class Change>
  void edit_on(const Vec3* positions, size_t vertex_count, size_t added, const Change& change) {
    Executor& executor = original_.executor();
    PackedView view = (*this)->view();
    check_limit(view.triangle_count + added, limits::kTriangles, "triangles, with those that repair it,");
    auto triangles = executor.template allocate<Triangle>(view.triangle_count + added);
    executor.for_each(view.triangle_count, CopyTriangles{view.triangles, triangles.data()});
    change(triangles.data());
    view = {positions, triangles.data(), vertex_count, triangles.size()};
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
