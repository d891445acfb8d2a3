// The first half of mending: seams closed, duplicates dropped, and the winding made consistent.
#pragma once

#include "algorithms/solid/mend/doubled.h"
#include "algorithms/solid/mend/patches.h"
#include "algorithms/solid/mend/t_junctions.h"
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

// Triangles keep their numbers, and those that were dropped are collapsed. The pieces of splits follow them.
template <class Executor>
struct CleanedSurface {
  // In `welded`, equal positions have equal numbers. Without a gap, seams stay open.
  CleanedSurface(Surface<Executor>& welded, const UnitFrame& frame, std::optional<double> gap)
      : surface(welded) {
    Executor& executor = welded.executor();
    if (welded.areas().range.min == 0) {
      flaws.degenerate =
          executor.reduce(welded.view().triangle_count, FindDegenerateTriangles{welded.view()});
    }
    if (gap) flaws.seams = merge_seams(surface, frame, *gap, merged_vertices);
    stage_barrier(executor);
    match_polygon_copies(surface, frame);
    stage_barrier(executor);
    const DroppedDuplicates dropped = drop_duplicates(surface, two_sided);
    flaws.doubled = dropped.doubled;
    flaws.two_sided = dropped.two_sided;
    stage_barrier(executor);
    if (gap) flaws.seams.merge(split_t_junctions(surface, frame, *gap, sources));
    stage_barrier(executor);
    flaws.flipped = orient_patches(surface, frame);
    stage_barrier(executor);
    patches =
        list_patches(*surface, SumPatches{{surface->view(), frame}, two_sided.stayed.data(), sources.data()});
    if (const Edges<Executor>& edges = surface->edges(); edges.total.nonmanifold > 0) {
      flaws.nonmanifold_edges =
          executor.reduce(edges.keys.size(), FindNonmanifoldEdges{surface->view(), edges.list()});
    }
    irregular = excerpt_of_irregular_edges(*surface, frame, patches.numbers.data());
  }

  // Whether triangles were at most flipped, so that the input's intersections still hold.
  bool has_the_same_triangles() const {
    return flaws.seams.count + flaws.doubled.count + flaws.two_sided.count == 0;
  }

  EditableSurface<Executor> surface;
  Flaws flaws;
  BufferOf<Executor, uint32_t> merged_vertices;  // The new number of each. Empty if none changed.
  BufferOf<Executor, uint32_t> sources;          // The input's triangle for each. Empty if none was split.
  TwoSided<Executor> two_sided;
  PatchTable<Executor> patches;
  Excerpt irregular{{}};
};

}  // namespace meshgauge
