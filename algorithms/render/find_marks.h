// Where a surface's defects are, with equal positions as one vertex.
#pragma once

#include "algorithms/render/picture.h"
#include "algorithms/solid/shape.h"
#include "algorithms/tables/defects.h"

namespace meshgauge {

// An item is a listed half-edge, a vertex or a triangle, as the kind has it.
struct ListMarks {
  using Total = Count;
  using enum MarkKind;
  static constexpr const char* kName = "list_marks";
  MarkKind kind;
  PackedView mesh;
  HalfEdgeList half_edges;
  const uint32_t* fans;
  const uint32_t* defects;
  uint64_t stride = 1;  // Of the marks, each such one is kept.
  Facet* places = nullptr;

  MG_HD bool is_of_triangles() const { return kind == kSpareTriangle || kind == kIntersecting; }

  MG_HD bool is_marked(size_t item) const {
    if (kind == kNonmanifoldVertex) return fans[item] > 1;
    if (kind == kIntersecting) return (defects[item] & kInIntersectingPair) != 0;
    if (kind == kSpareTriangle) return (defects[item] & (kDuplicate | kUndefinedNormal)) != 0;
    if (!half_edges.starts_edge(item)) return false;
    const HalfEdgeList::Edge edge = half_edges.edge_at(item);
    if (kind == kMisorientedEdge) return edge.misoriented();
    return kind == kBoundaryEdge ? edge.triangles == 1 : edge.triangles > 2;
  }

  MG_HD Triangle corners_of(size_t item) const {
    const auto number = static_cast<uint32_t>(item);
    if (kind == kNonmanifoldVertex) return {number, number, number};
    if (is_of_triangles()) return mesh.triangle(item);
    const HalfEdgeList::Edge edge = half_edges.edge_at(item);
    return {edge.low, edge.high, edge.high};
  }

  MG_HD void operator()(size_t item, Count& count) const { count.value += is_marked(item) ? 1 : 0; }
  MG_HD void emit(size_t item, Count before) const {
    if (before.value % stride == 0 && is_marked(item))
      places[before.value / stride] = facet_of(mesh, corners_of(item));
  }
};

template <class Executor>
struct FoundDefects {
  BufferOf<Executor, uint32_t> by_triangle;
  std::vector<Marks> marks;  // Only the kinds that occur.
  bool has_intersections_unchecked = false;
};

// The surface must have a triangle. Each kind has at most `max_places`.
template <class Executor>
FoundDefects<Executor> find_defects(Surface<Executor>& given, uint64_t max_places) {
  Executor& executor = given.executor();
  Shape<Executor>& shape = Shape<Executor>::of(given);
  Surface<Executor>& surface = shape.welded();
  const Intersections<Executor>& intersections = shape.intersections();
  FoundDefects<Executor> found{
      triangle_defects(surface, intersections.is_intersecting.data()), {}, !intersections.total};
  const Edges<Executor>& edges = surface.edges();
  BufferOf<Executor, uint32_t> fans;
  if (edges.total.irregular_vertices > 0) count_nonmanifold_vertices(executor, surface.view(), edges, fans);
  for (size_t number = 0; number < kMarkKinds; ++number) {
    ListMarks list{static_cast<MarkKind>(number), surface.view(), edges.list(), fans.data(),
                   found.by_triangle.data()};
    const size_t of_edges_or_vertices =
        list.kind == MarkKind::kNonmanifoldVertex ? fans.size() : edges.keys.size();
    const auto scan =
        executor.scan(list.is_of_triangles() ? found.by_triangle.size() : of_edges_or_vertices, list);
    if (scan.total.value == 0) continue;
    list.stride = divide_up(scan.total.value, max_places);
    auto places = executor.template allocate<Facet>(divide_up(scan.total.value, list.stride));
    list.places = places.data();
    executor.emit(scan, list);
    found.marks.push_back({list.kind, scan.total.value, download_vector(executor, places)});
  }
  return found;
}

}  // namespace meshgauge
