// The surface that the file stands for: seams closed, duplicates dropped, winding made consistent and holes
// capped.
#pragma once

#include "algorithms/solid/mend/caps.h"
#include "algorithms/solid/mend/doubled.h"
#include "algorithms/solid/mend/patches.h"
#include "algorithms/solid/mend/seams.h"
#include "core/geometry/predicates.h"

namespace meshgauge {

struct FindNonmanifoldEdges {
  using Total = Flaw;
  static constexpr const char* kName = "nonmanifold_edges";
  PackedView mesh;
  HalfEdgeList list;

  MG_HD void operator()(size_t entry, Flaw& edges) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    const Vec3 along = mesh.position(edge.high) - mesh.position(edge.low);
    if (edge.triangles > 2) edges.merge({1, length(along), mesh.position(edge.low) + along / 2});
  }
};

struct FindDegenerateTriangles {
  using Total = Flaw;
  static constexpr const char* kName = "degenerate_triangles";
  PackedView mesh;

  MG_HD void operator()(size_t triangle, Flaw& found) const {
    const Facet facet = facet_of(mesh, triangle);
    if (!facet.has_area()) found.merge({1, facet.squared_longest_edge(), facet.center()});
  }
};

// Triangles keep their numbers, and those that were dropped are collapsed. Stitches follow them, and then
// caps.
template <class Executor>
class MendedSurface {
 public:
  // In `welded`, equal positions have equal numbers.
  MendedSurface(Surface<Executor>& welded, const UnitFrame& frame, double gap) : surface_(welded) {
    Executor& executor = welded.executor();
    if (welded.areas().range.min == 0) {
      flaws_.degenerate =
          executor.reduce(welded.view().triangle_count, FindDegenerateTriangles{welded.view()});
    }
    flaws_.seams = merge_seams(surface_, frame, gap);
    const DroppedDuplicates dropped = drop_duplicates(surface_);
    flaws_.doubled = dropped.doubled;
    flaws_.two_sided = dropped.two_sided;
    const size_t first_stitch = welded.view().triangle_count;
    flaws_.flipped = orient_patches(surface_, first_stitch);
    const HalfEdgeList list = surface_->edges().list();
    flaws_.nonmanifold_edges = executor.reduce(list.size, FindNonmanifoldEdges{surface_->view(), list});
    if (const Flaw junctions = stitch_t_junctions(surface_, frame, gap); junctions.count > 0) {
      flaws_.seams.merge(junctions);
      flaws_.flipped.merge(orient_patches(surface_, first_stitch));
    }
    first_cap_ = surface_->view().triangle_count;
    flaws_.holes = add_caps(surface_);
  }

  const Flaws& flaws() const { return flaws_; }
  bool is_closed() const { return flaws_.holes.loops.count == 0; }

  // Whether mending at most flipped triangles, so that the original's intersections still hold.
  bool has_the_same_triangles() const {
    return is_closed() && flaws_.seams.count + flaws_.doubled.count + flaws_.two_sided.count == 0;
  }

  Surface<Executor>& capped() const { return *surface_; }
  PackedView caps() const { return triangles_from(surface_->view(), first_cap_); }
  PackedView without_caps() const {
    PackedView view = surface_->view();
    view.triangle_count = first_cap_;
    return view;
  }

 private:
  EditableSurface<Executor> surface_;
  Flaws flaws_;
  size_t first_cap_ = 0;
};

}  // namespace meshgauge
