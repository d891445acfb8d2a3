// A triangulated mesh that stays in an executor's memory, with all that has been worked out about it.
//
// Each quantity is built when it is first asked for, from those that it depends on:
//
//   stars -> edges -> valences -> facet_bounds -> mesh_bvh     shells -> shell_counts <- edges
//
// A surface that serves one command is told by expect() what is still to come, and frees the other large
// ones. That only saves memory: whatever is asked for after all is built again.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "mesh/area.h"
#include "mesh/bounds.h"
#include "mesh/spatial/bvh_build.h"
#include "mesh/spatial/mesh_bvh.h"
#include "mesh/surface/fans.h"
#include "mesh/surface/needs.h"
#include "mesh/surface/shells.h"

namespace meshgauge {

template <class Executor>
class Shape;

struct ShellCounts {
  uint64_t shells = 0;
  uint64_t collapsed_triangles = 0;
  uint64_t nonmanifold_vertices = 0;
};

template <class Executor>
struct Welding {
  bool was_done = false;

  // The new number of each of the file's vertices. Empty if none changed, or without needs::kWeldedNumbers.
  BufferOf<Executor, uint32_t> numbers;
};

template <class Executor, class View = PackedView>
class Surface {
 public:
  Surface(Executor& executor, MeshOf<Executor> mesh, Needs expected, Welding<Executor> welding = {})
      : executor_(executor),
        mesh_(std::move(mesh)),
        view_(view_of(mesh_)),
        welding_(std::move(welding)),
        expected_(with_what_they_need(expected)) {}

  // Over arrays that someone else owns. Its mesh() then has no arrays and no attributes.
  Surface(Executor& executor, const View& arrays) : executor_(executor), view_(arrays) {
    mesh_.info.faces = arrays.triangle_count;
  }

  Executor& executor() const { return executor_; }
  const View& view() const { return view_; }
  const MeshOf<Executor>& mesh() const { return mesh_; }
  const Welding<Executor>& welding() const { return welding_; }

  // References to what this frees end here, and those to the stars also at the first edges().
  void expect(Needs still_to_come) {
    if (expects(needs::kReuse)) return;
    expected_ = with_what_they_need(still_to_come);
    if (!expects(needs::kShape)) shape_.reset();
    if (!expects(edges_ ? needs::kStars : needs::kAdjacency)) stars_.reset();
    if (!expects(needs::kEdgePartners) && edges_) edges_->partners = {};
    if (!expects(needs::kEdgePartners | needs::kEdges)) edges_.reset();
    if (!expects(needs::kShells)) shells_.reset();
    if (!expects(needs::kBvh)) bvh_.reset();
  }

  // Of all vertices. Throws if it is too small to be measured.
  const Box& box() {
    if (!box_) box_ = bounding_box(executor_, view_);
    return *box_;
  }

  // Of the triangles that have area. Percentages and tolerances are shares of its diagonal.
  const Box& surface_box() { return facet_bounds().of_surface(); }

  // Of all triangles, which is what a BVH must hold.
  const Box& triangle_box() { return facet_bounds().of_all; }

  // A BVH spends its precision here, so that a far outlier doesn't make all else one point.
  const Box& bulk_box() {
    if (!bulk_box_) bulk_box_ = bulk_box_of(executor_, view_, triangle_box());
    return *bulk_box_;
  }

  UnitFrame frame() { return UnitFrame::around(triangle_box(), bulk_box().center()); }

  const AreaTotal& areas() {
    if (!areas_) areas_ = executor_.reduce(view_.triangle_count, SumAreas<View>{view_});
    return *areas_;
  }

  bool has_area() { return areas().range.max > 0; }

  Stars<Executor, View>& stars() {
    if (!stars_) stars_.emplace(executor_, view_);
    return *stars_;
  }

  const Edges<Executor>& edges() {
    if (!edges_) build_edges(expects(needs::kEdgePartners | needs::kReuse));
    return *edges_;
  }

  // By corner, as Edges::partners describes.
  const uint32_t* edge_partners() {
    if (!edges_ || edges_->partners.size() != 3 * view_.triangle_count) build_edges(true);
    return edges_->partners.data();
  }

  // Of the vertices that are in a triangle that isn't collapsed.
  const Series& valences() {
    if (!valences_)
      valences_ = executor_.reduce(view_.vertex_count, SummarizeValences{edges().valences.data()});
    return *valences_;
  }

  Shells<Executor>& shells() {
    if (!shells_) shells_ = find_shells(executor_, view_);
    return *shells_;
  }

  const ShellCounts& shell_counts() {
    if (!shell_counts_) shell_counts_ = count_shells();
    return *shell_counts_;
  }

  // It must have a triangle.
  MeshBvh mesh_bvh(BvhDetail detail = BvhDetail::kFull) { return mesh_bvh(frame(), detail); }

  // In a frame that also holds something else, such as a second surface. One BVH is kept.
  MeshBvh mesh_bvh(const UnitFrame& frame, BvhDetail detail = BvhDetail::kFull) {
    if (!bvh_ || bvh_frame_ != frame || !bvh_->has(detail)) {
      bvh_.emplace(executor_, view_, bulk_box(), frame, detail);
      bvh_frame_ = frame;
    }
    return {bvh_->view(detail), frame};
  }

  // The layer above keeps its Shape here, which refers to this surface.
  std::shared_ptr<Shape<Executor>>& shape() { return shape_; }

 private:
  static Needs with_what_they_need(Needs asked) {
    return asked | ((asked & needs::kShape) != 0 ? needs::kAdjacency | needs::kBvh : 0);
  }

  bool expects(Needs any) const { return (expected_ & any) != 0; }

  const FacetBounds& facet_bounds() {
    if (!facet_bounds_) {
      const bool spans_all_vertices =
          valences_ && valences_->count == view_.vertex_count && areas().range.min > 0;
      facet_bounds_ = spans_all_vertices ? FacetBounds{box(), box()}
                                         : executor_.reduce(view_.triangle_count, BoundFacets<View>{view_});
    }
    return *facet_bounds_;
  }

  void build_edges(bool with_partners) {
    const StarLinks links = stars().links();
    BufferOf<Executor, uint32_t> partners;
    std::optional<Stars<Executor, View>> spent;
    if (!expects(needs::kStars | needs::kReuse)) {
      spent.emplace(std::move(stars()));
      stars_.reset();
    }
    // Fresh memory costs about as much as finding the edges does.
    if (with_partners) {
      partners = spent ? spent->give_up_links()
                       : executor_.template filled<uint32_t>(3 * view_.triangle_count, 0xFF);
    }
    edges_ = find_edges(executor_, view_, links, std::move(partners));
  }

  ShellCounts count_shells() {
    const JoinCounts joined = shells().counts;
    ShellCounts counts{valences().count - joined.joins, joined.collapsed_triangles};
    if (edges().total.irregular_vertices > 0) {
      BufferOf<Executor, uint32_t> fans;
      counts.nonmanifold_vertices = count_nonmanifold_vertices(executor_, view_, edges(), fans);
    }
    return counts;
  }

  Executor& executor_;
  MeshOf<Executor> mesh_;
  View view_;
  Welding<Executor> welding_;
  Needs expected_ = 0;

  std::optional<Box> box_;
  std::optional<FacetBounds> facet_bounds_;
  std::optional<Box> bulk_box_;
  std::optional<AreaTotal> areas_;
  std::optional<Series> valences_;
  std::optional<ShellCounts> shell_counts_;

  std::optional<Stars<Executor, View>> stars_;
  std::optional<Edges<Executor>> edges_;
  std::optional<Shells<Executor>> shells_;
  std::optional<BuiltBvh<Executor>> bvh_;
  UnitFrame bvh_frame_{};
  std::shared_ptr<Shape<Executor>> shape_;
};

}  // namespace meshgauge
