// Marks the very triangles and vertices that the report counts.
#pragma once

#include "algorithms/measure/sections/normals.h"
#include "algorithms/measure/sections/uv.h"
#include "mesh/duplicates.h"
#include "mesh/table.h"

namespace meshgauge {

// One of the two arrays is null.
struct MarkEdgeDefects {
  static constexpr const char* kName = "edge_defects";
  HalfEdgeList list;
  uint32_t* triangle_defects;
  uint32_t* vertex_defects;

  MG_HD void operator()(size_t entry) const {
    const uint64_t key = list.keys[entry] >> 1;
    const HalfEdgeList::Edge edge =
        list.edge_at(partition_point(0, entry, [&](size_t other) { return list.keys[other] >> 1 < key; }));
    const uint32_t bits = (edge.triangles == 1 ? kOnBoundaryEdge : 0U) |
                          (edge.triangles > 2 ? kOnNonmanifoldEdge : 0U) |
                          (edge.misoriented() ? kOnMisorientedEdge : 0U);
    if (bits == 0) return;
    if (triangle_defects != nullptr) {
      atomic_or(triangle_defects + list.corners[entry] / 3, bits);
    } else if (list.starts_edge(entry)) {
      atomic_or(vertex_defects + edge.low, bits);
      atomic_or(vertex_defects + edge.high, bits);
    }
  }
};

struct MarkTriangleDefects {
  static constexpr const char* kName = "triangle_defects";
  PackedView mesh;
  const uint32_t* firsts;
  SumUvAreas uv;
  CountOpposedCorners opposed;
  const uint32_t* is_intersecting;
  uint32_t* defects;

  MG_HD void operator()(size_t triangle) const {
    UvTotal mapping;
    Count opposed_corners;
    if (uv.triangles != nullptr) uv(triangle, mapping);
    if (opposed.triangle_normals != nullptr) opposed(triangle, opposed_corners);
    defects[triangle] = (firsts[triangle] != triangle ? kDuplicate : 0U) |
                        (facet_of(mesh, triangle).area() == 0 ? kUndefinedNormal : 0U) |
                        (mesh.triangle(triangle).collapsed() ? kCollapsedTriangle : 0U) |
                        (mapping.flipped > 0 ? kFlippedUv : 0U) |
                        (uv.texcoords != nullptr && mapping.mapped == 0 ? kUnmappedUv : 0U) |
                        (opposed_corners.value > 0 ? kOpposedNormal : 0U) |
                        (is_intersecting[triangle] != 0 ? kInIntersectingPair : 0U);
  }
};

struct MarkVertexDefects {
  static constexpr const char* kName = "vertex_defects";
  const uint32_t* firsts;
  const uint32_t* valences;
  const uint32_t* fans;
  const Vec3* normals;
  uint32_t* defects;

  MG_HD void operator()(size_t vertex) const {
    const bool is_used = valences[vertex] > 0;
    defects[vertex] = (firsts[vertex] != vertex ? kDuplicate : 0U) |
                      (is_used && is_zero(normals[vertex]) ? kUndefinedNormal : 0U) |
                      (fans[vertex] > 1 ? kNonmanifoldVertex : 0U) | (is_used ? 0U : kUnreferencedVertex);
  }
};

template <class Executor>
BufferOf<Executor, uint32_t> triangle_defects(Surface<Executor>& surface, const uint32_t* is_intersecting) {
  Executor& executor = surface.executor();
  const auto& mesh = surface.mesh();
  const PackedView& view = surface.view();
  BufferOf<Executor, uint32_t> firsts;
  count_duplicates(executor, view.triangle_count, SameVertices<PackedView>{view}, &firsts);
  auto defects = executor.template allocate<uint32_t>(view.triangle_count);
  executor.for_each(view.triangle_count,
                    MarkTriangleDefects{view,
                                        firsts.data(),
                                        {mesh.texcoords.values.data(), mesh.texcoords.indices.data()},
                                        {view, mesh.normals.values.data(), mesh.normals.indices.data()},
                                        is_intersecting,
                                        defects.data()});
  const Edges<Executor>& edges = surface.edges();
  executor.for_each(edges.keys.size(), MarkEdgeDefects{edges.list(), defects.data(), nullptr});
  return defects;
}

template <class Executor>
BufferOf<Executor, uint32_t> vertex_defects(Surface<Executor>& surface) {
  Executor& executor = surface.executor();
  const PackedView& mesh = surface.view();
  const Edges<Executor>& edges = surface.edges();
  BufferOf<Executor, uint32_t> firsts;
  BufferOf<Executor, uint32_t> fans;
  auto normals = executor.template allocate<Vec3>(mesh.vertex_count);
  count_duplicates(executor, mesh.vertex_count, SamePosition<PackedView>{mesh}, &firsts);
  count_nonmanifold_vertices(executor, mesh, edges, fans);
  write_vertex_normals(executor, mesh, surface.stars(), normals.data());
  auto defects = executor.template allocate<uint32_t>(mesh.vertex_count);
  executor.for_each(mesh.vertex_count, MarkVertexDefects{firsts.data(), edges.valences.data(), fans.data(),
                                                         normals.data(), defects.data()});
  executor.for_each(edges.keys.size(), MarkEdgeDefects{edges.list(), nullptr, defects.data()});
  return defects;
}

}  // namespace meshgauge
