#pragma once

#include "algorithms/solid/mend/excerpt.h"
#include "mesh/spatial/framed_mesh.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct HasMarkedVertices {
  static constexpr const char* kName = "select_excerpt";
  PackedView mesh;
  const uint32_t* marks;
  uint32_t at_least;

  MG_HD bool operator()(size_t index) const {
    const Triangle own = mesh.triangle(index);
    return !own.collapsed() && marks[own.a] + marks[own.b] + marks[own.c] >= at_least;
  }
};

struct WriteExcerpt {
  static constexpr const char* kName = "write_excerpt";
  FramedMesh surface;
  const uint32_t* patches;  // These two are by triangle, and may be null.
  const uint32_t* marked_sides;
  const uint32_t* triangles = nullptr;
  ExcerptRow* rows = nullptr;

  MG_HD void operator()(size_t row) const {
    const uint32_t own = triangles[row];
    rows[row] = {surface.facet(own), surface.mesh.triangle(own), own, patches == nullptr ? 0 : patches[own],
                 marked_sides == nullptr ? 0 : marked_sides[own]};
  }
};

template <class Executor>
HostBuffer<ExcerptRow> download_rows(Executor& executor, WriteExcerpt write,
                                     const BufferOf<Executor, uint32_t>& triangles) {
  auto rows = executor.template allocate<ExcerptRow>(triangles.size());
  write.triangles = triangles.data();
  write.rows = rows.data();
  executor.for_each(rows.size(), write);
  return executor.download(rows.data(), rows.size());
}

// Marks the half-edges that have no plain twin, and their vertices.
struct MarkIrregularEdges {
  static constexpr const char* kName = "mark_irregular_edges";
  HalfEdgeList list;
  uint32_t* vertex_marks;
  uint32_t* marked_sides;

  MG_HD void operator()(size_t entry) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    if (edge.triangles == 2 && !edge.misoriented()) return;
    shared_store(vertex_marks + edge.low, 1);
    shared_store(vertex_marks + edge.high, 1);
    for (size_t own = entry; own < entry + edge.triangles; ++own)
      atomic_or(marked_sides + list.corners[own] / 3, 1U << list.corners[own] % 3);
  }
};

// The triangles on those, and the others that have an edge between two such vertices.
template <class Executor>
Excerpt excerpt_of_irregular_edges(Surface<Executor>& surface, const UnitFrame& frame,
                                   const uint32_t* patches) {
  const Edges<Executor>& edges = surface.edges();
  if (edges.total.boundary + edges.total.nonmanifold + edges.total.misoriented == 0) return Excerpt({});
  Executor& executor = surface.executor();
  const PackedView& mesh = surface.view();
  auto marks = executor.template filled<uint32_t>(mesh.vertex_count, 0);
  auto sides = executor.template filled<uint32_t>(mesh.triangle_count, 0);
  executor.for_each(edges.keys.size(), MarkIrregularEdges{edges.list(), marks.data(), sides.data()});
  const auto chosen = select_items(executor, mesh.triangle_count, HasMarkedVertices{mesh, marks.data(), 2});
  return Excerpt(download_rows(executor, WriteExcerpt{{mesh, frame}, patches, sides.data()}, chosen));
}

}  // namespace meshgauge
