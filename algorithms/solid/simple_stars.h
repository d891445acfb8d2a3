// Proves, for most vertices, that no two of the triangles around them intersect. Such neighbours are nearly
// all of the triangles whose boxes overlap, and on flat parts each pair would need exact arithmetic.
//
// A vertex's star is simple if it is closed and, projected along the vertex's normal, its triangles all face
// the viewer and go round exactly once.
#pragma once

#include "core/geometry/predicates.h"
#include "mesh/surface/normals.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

inline constexpr uint32_t kNotSimple = 1U << 31;

struct CountStarTurns {
  static constexpr const char* kName = "star_turns";
  PackedView mesh;
  const Vec3* normals;
  uint32_t* turns;

  MG_HD void operator()(size_t index) const {
    const Triangle later = mesh.triangle(lesser(index + kPrefetchDistance, mesh.triangle_count - 1));
    prefetch_corners(mesh.positions, later);
    prefetch_corners(normals, later);
    prefetch_corners(turns, later);
    const Triangle triangle = mesh.triangle(index);
    if (triangle.collapsed()) return;
    const Facet facet = facet_of(mesh, triangle);
    const Vec3 normal = facet.scaled_normal();
    // So far beyond rounding that no triangle can span half a turn unseen.
    const double margin = 1e-12 * facet.squared_longest_edge() + kUnderflowMargin;
    const auto count = [&](uint32_t vertex, Vec3 ahead, Vec3 behind) {
      const Vec3 across = perpendicular_to(normals[vertex]);
      if (dot(normals[vertex], normal) <= margin) {
        atomic_or(turns + vertex, kNotSimple);
      } else if (dot(across, ahead) < 0 && dot(across, behind) >= 0) {
        atomic_add(turns + vertex, 1);
      }
    };
    const auto& [a, b, c] = facet;
    count(triangle.a, b - a, c - a);
    count(triangle.b, c - b, a - b);
    count(triangle.c, a - c, b - c);
  }
};

struct MarkOpenStars {
  static constexpr const char* kName = "open_stars";
  HalfEdgeList list;
  uint32_t* turns;

  MG_HD void operator()(size_t entry) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    if (edge.imbalance() == 0) return;
    atomic_or(turns + edge.low, kNotSimple);
    atomic_or(turns + edge.high, kNotSimple);
  }
};

// 1 for each vertex whose star is simple.
template <class Executor>
BufferOf<Executor, uint32_t> count_star_turns(Surface<Executor>& surface) {
  Executor& executor = surface.executor();
  const PackedView& mesh = surface.view();
  auto normals = executor.template allocate<Vec3>(mesh.vertex_count);
  sum_at_vertices(executor, mesh, surface.stars(),
                  VertexNormalRule<PackedView, NormalWeight::kUniform>{mesh, normals.data()});
  auto turns = executor.template filled<uint32_t>(mesh.vertex_count, 0);
  executor.for_each(mesh.triangle_count, CountStarTurns{mesh, normals.data(), turns.data()});
  const HalfEdgeList list = surface.edges().list();
  executor.for_each(list.size, MarkOpenStars{list, turns.data()});
  return turns;
}

}  // namespace meshgauge
