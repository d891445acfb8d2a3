// Closes seams by merging the boundary's vertices that nearly coincide.
#pragma once

#include "algorithms/solid/flaws.h"
#include "algorithms/solid/mend/editable.h"
#include "core/exec/slow_items.h"
#include "mesh/spatial/framed_mesh.h"
#include "mesh/used_vertices.h"
#include "mesh/weld.h"

namespace meshgauge {

// Finds some of a mesh's vertices near a segment. It works in the coordinates of the mesh's frame.
struct NearVertices {
  FramedMesh surface;
  Bvh bvh;
  const uint32_t* vertices;
  double gap;

  // Calls visit(vertex) until that returns false.
  template <class Visit>
  MG_HD void for_each(Vec3 from, Vec3 to, const Visit& visit, uint64_t& steps) const {
    const PreparedLine line(from, to - from, gap + RayCaster::kRounding);
    bvh.search(
        [&](uint32_t node, int child) { return line.meets(bvh.nodes[node].boxes[child].widened(), {0, 1}); },
        [&](uint32_t facet) {
          const uint32_t vertex = vertices[bvh.triangles[facet]];
          return squared_distance_to_segment(surface.position(vertex), from, to) > gap * gap || visit(vertex);
        },
        steps);
  }
};

// Both sides of a two-sided seam have two triangles, so those count too.
struct MarkBoundaryVertices {
  static constexpr const char* kName = "boundary_vertices";
  PackedView mesh;
  HalfEdgeList list;
  uint32_t* marks;

  MG_HD void operator()(size_t entry) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    const auto apex = [&](size_t own) { return mesh.vertex_at(previous_corner(list.corners[own])); };
    if (edge.imbalance() == 0 && (edge.triangles != 2 || apex(entry) != apex(entry + 1))) return;
    shared_store(marks + edge.low, 1);
    shared_store(marks + edge.high, 1);
  }
};

// The surface must have a boundary.
template <class Executor>
class BoundaryVertices {
 public:
  BoundaryVertices(Surface<Executor>& surface, const UnitFrame& frame, double gap) {
    Executor& executor = surface.executor();
    const PackedView& mesh = surface.view();
    const HalfEdgeList list = surface.edges().list();
    auto marks = executor.template filled<uint32_t>(mesh.vertex_count, 0);
    executor.for_each(list.size, MarkBoundaryVertices{mesh, list, marks.data()});
    vertices_ = select_items(executor, mesh.vertex_count, IsMarked{marks.data()});
    auto points = executor.template allocate<Triangle>(size());
    executor.for_each(size(), PointsAsTriangles{vertices_.data(), points.data()});
    bvh_.emplace(executor, PackedView{mesh.positions, points.data(), mesh.vertex_count, size()},
                 surface.surface_box(), frame, BvhDetail::kAabbsOnly);
    near_ = {{mesh, frame}, bvh_->view(), vertices_.data(), gap * frame.scale};
  }

  size_t size() const { return vertices_.size(); }
  const NearVertices& near() const { return near_; }

 private:
  BufferOf<Executor, uint32_t> vertices_;
  std::optional<BuiltBvh<Executor>> bvh_;
  NearVertices near_{};
};

struct JoinNearVertices {
  static constexpr const char* kName = "join_seams";
  static constexpr bool kIsSlow = true;
  // In a dense cluster this many are enough to connect all, and testing all pairs would take quadratic time.
  static constexpr int kMaxNeighbours = 64;
  NearVertices near;
  DisjointSets sets;

  MG_HD void operator()(size_t point) const {
    const uint32_t own = near.vertices[point];
    const Vec3 position = near.surface.position(own);
    int neighbours = 0;
    uint64_t steps = 0;
    const auto join = [&](uint32_t vertex) {
      sets.join(own, vertex);
      return ++neighbours < kMaxNeighbours;
    };
    near.for_each(position, position, join, steps);
  }
};

struct FollowJoinedVertices {
  using Total = Flaw;
  static constexpr const char* kName = "follow_seams";
  PackedView mesh;
  const uint32_t* vertices;
  DisjointSets sets;
  uint32_t* new_numbers;

  MG_HD void operator()(size_t point, Flaw& merged) const {
    const uint32_t own = vertices[point];
    const uint32_t kept = new_numbers[own] = sets.find(own);
    if (kept != own) merged.merge({1, length(mesh.position(own) - mesh.position(kept)), mesh.position(own)});
  }
};

// If any are merged, `numbers` gets the new number of each vertex.
template <class Executor>
Flaw merge_seams(EditableSurface<Executor>& surface, const UnitFrame& frame, double gap,
                 BufferOf<Executor, uint32_t>& numbers) {
  if (const EdgeTotal edges = surface->edges().total; edges.boundary + edges.doubled == 0) return {};
  Executor& executor = surface->executor();
  const PackedView mesh = surface->view();
  const BoundaryVertices<Executor> boundary(*surface, frame, gap);
  auto parents = numbered(executor, mesh.vertex_count);
  auto new_numbers = numbered(executor, mesh.vertex_count);
  executor.for_each(boundary.size(), JoinNearVertices{boundary.near(), {parents.data()}});
  const Flaw merged = executor.reduce(
      boundary.size(),
      FollowJoinedVertices{mesh, boundary.near().vertices, {parents.data()}, new_numbers.data()});
  if (merged.count == 0) return {};
  surface.edit(0, [&](Triangle* triangles) {
    executor.for_each(mesh.triangle_count, RenumberTriangles{new_numbers.data(), triangles});
  });
  numbers = std::move(new_numbers);
  return merged;
}

}  // namespace meshgauge
