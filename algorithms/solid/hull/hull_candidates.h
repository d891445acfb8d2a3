// Discards the vertices that lie inside the hull of a few extreme ones (Akl and Toussaint, 1978), so that the
// host gets only the rest.
#pragma once

#include "algorithms/solid/hull/convex_hull.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct MarkSurfaceVertices {
  static constexpr const char* kName = "mark_surface_vertices";
  PackedView mesh;
  bool needs_area;
  uint32_t* is_used;

  MG_HD void operator()(size_t index) const {
    const Triangle triangle = mesh.triangle(index);
    if (needs_area && !facet_of(mesh, triangle).has_area()) return;
    for (uint32_t side = 0; side < 3; ++side) shared_store(is_used + triangle[side], 1);
  }
};

// The farthest vertex each way along the axes and the cube's diagonals.
struct Extremes {
  static constexpr int kDirections = 14;

  struct Farthest {
    double reach = -kInfinity;
    uint64_t vertex = 0;
  };
  Farthest along[kDirections];

  MG_HD void offer(int direction, Farthest candidate) {
    if (candidate.reach > along[direction].reach) along[direction] = candidate;
  }
  MG_HD void merge(const Extremes& other) {
    for (int direction = 0; direction < kDirections; ++direction) offer(direction, other.along[direction]);
  }
};

struct FindExtremes {
  using Total = Extremes;
  static constexpr const char* kName = "extremes";
  PackedView mesh;
  const uint32_t* is_used;

  MG_HD void operator()(size_t vertex, Extremes& extremes) const {
    if (is_used[vertex] == 0) return;
    const auto [x, y, z] = mesh.position(vertex);
    const double reaches[] = {x, y, z, x + y + z, x + y - z, x - y + z, x - y - z};
    for (int line = 0; line < Extremes::kDirections / 2; ++line) {
      extremes.offer(2 * line, {reaches[line], vertex});
      extremes.offer(2 * line + 1, {-reaches[line], vertex});
    }
  }
};

struct InnerPlane {
  Vec3 point;
  Vec3 normal;
  double margin;  // Beyond rounding.
};

struct MayBeOnHull {
  static constexpr const char* kName = "hull_candidates";
  PackedView mesh;
  const uint32_t* is_used;
  const InnerPlane* planes;
  size_t plane_count;

  MG_HD bool operator()(size_t vertex) const {
    if (is_used[vertex] == 0) return false;
    for (size_t index = 0; index < plane_count; ++index) {
      const InnerPlane& plane = planes[index];
      if (dot(mesh.position(vertex) - plane.point, plane.normal) >= -plane.margin) return true;
    }
    return plane_count == 0;
  }
};

struct GatherPositions {
  static constexpr const char* kName = "gather_positions";
  PackedView mesh;
  const uint32_t* vertices;
  Vec3* positions;

  MG_HD void operator()(size_t index) const { positions[index] = mesh.position(vertices[index]); }
};

template <class Executor>
HostBuffer<Vec3> download_positions(Executor& executor, const PackedView& mesh,
                                    const BufferOf<Executor, uint32_t>& vertices) {
  auto positions = executor.template allocate<Vec3>(vertices.size());
  executor.for_each(vertices.size(), GatherPositions{mesh, vertices.data(), positions.data()});
  return executor.download(positions.data(), positions.size());
}

// Of the vertices of triangles with area, or of all in a cloud. There must be one.
template <class Executor>
HostBuffer<Vec3> hull_candidates(Surface<Executor>& surface) {
  Executor& executor = surface.executor();
  const PackedView& mesh = surface.view();
  auto is_used = executor.template filled<uint32_t>(mesh.vertex_count, mesh.triangle_count == 0 ? 1 : 0);
  executor.for_each(mesh.triangle_count, MarkSurfaceVertices{mesh, surface.has_area(), is_used.data()});
  std::vector<uint32_t> extremes;
  for (const auto& farthest : executor.reduce(mesh.vertex_count, FindExtremes{mesh, is_used.data()}).along) {
    extremes.push_back(static_cast<uint32_t>(farthest.vertex));
  }
  const ConvexHull inner =
      convex_hull_of(download_positions(executor, mesh, executor.template upload<uint32_t>(extremes)))
          .value();
  const double diagonal = (mesh.triangle_count == 0 ? surface.box() : surface.surface_box()).diagonal();
  std::vector<InnerPlane> planes;
  for (const Facet& facet : inner.facets) {
    if (!inner.is_flat)
      planes.push_back({facet.a, facet.scaled_normal(), 0x1p-44 * facet.squared_longest_edge() * diagonal});
  }
  const auto uploaded = executor.template upload<InnerPlane>(planes);
  return download_positions(executor, mesh,
                            select_items(executor, mesh.vertex_count,
                                         MayBeOnHull{mesh, is_used.data(), uploaded.data(), planes.size()}));
}

}  // namespace meshgauge
