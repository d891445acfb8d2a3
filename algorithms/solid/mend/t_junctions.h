// Splits the triangles on open edges at the vertices of other open edges that run along them.
#pragma once

#include "algorithms/solid/mend/seams.h"

namespace meshgauge {

// An edge that its triangles run along more often one way than the other.
struct StartsOpenEdge {
  static constexpr const char* kName = "select_open_edges";
  HalfEdgeList list;

  MG_HD bool operator()(size_t entry) const {
    return list.starts_edge(entry) && list.edge_at(entry).imbalance() > 0;
  }
};

struct OpenEdges {
  HalfEdgeList list;
  const uint32_t* entries;

  MG_HD HalfEdgeList::Edge edge(size_t number) const { return list.edge_at(entries[number]); }
  MG_HD uint32_t corner(size_t number) const { return list.corners[entries[number]]; }
};

// Item 2e is the lower end of edge e, and 2e + 1 the higher.
struct KeyEdgeEnds {
  static constexpr const char* kName = "key_edge_ends";
  OpenEdges edges;
  uint64_t* vertices;

  MG_HD void operator()(size_t end) const {
    vertices[end] = end % 2 == 0 ? edges.edge(end / 2).low : edges.edge(end / 2).high;
  }
};

// Counts the junctions on each open edge. With `starts`, it lists them instead, keyed by edge and by position
// along it from its lower vertex.
struct FindTJunctions {
  using Total = Steps;
  static constexpr const char* kName = "find_t_junctions";
  NearVertices near;
  OpenEdges edges;
  const uint64_t* end_vertices;  // Sorted.
  const uint32_t* ends;
  size_t end_count;
  uint32_t* counts;
  const uint32_t* starts = nullptr;
  uint64_t* keys = nullptr;
  uint32_t* vertices = nullptr;

  MG_HD Vec3 direction_of(uint32_t corner) const {
    const Triangle own = triangle_from(near.surface.mesh, corner);
    return normalized(near.surface.position(own.b) - near.surface.position(own.a));
  }

  // Not if the vertex merely touches the edge, or if the two pieces overlap there and face the same way.
  MG_HD_CALLED bool is_on_a_seam(uint32_t vertex, uint32_t corner) const {
    constexpr size_t kMaxEdges = 16;
    constexpr double kAlike = 0.9;
    const size_t first =
        partition_point(0, end_count, [&](size_t end) { return end_vertices[end] < vertex; });
    for (size_t end = first; end < lesser(end_count, first + kMaxEdges) && end_vertices[end] == vertex;
         ++end) {
      const uint32_t other = edges.corner(ends[end] / 2);
      const double along = dot(direction_of(corner), direction_of(other));
      const double facing =
          dot(near.surface.facet(corner / 3).normal(), near.surface.facet(other / 3).normal());
      if (along < -kAlike || (along > kAlike && facing < kAlike)) return true;
    }
    return false;
  }

  MG_HD void operator()(size_t edge, Steps& total) const {
    const Vec3 from = near.surface.position(edges.edge(edge).low);
    const Vec3 to = near.surface.position(edges.edge(edge).high);
    uint32_t count = 0;
    const auto note = [&](uint32_t vertex) {
      const double place = dot(near.surface.position(vertex) - from, to - from) / squared_length(to - from);
      const bool is_between = place > 0 && place < 1;
      if (!is_between || !is_on_a_seam(vertex, edges.corner(edge))) return true;
      if (starts != nullptr) {
        keys[starts[edge] + count] = uint64_t{edge} << 32 | static_cast<uint32_t>(place * 0x1p32);
        vertices[starts[edge] + count] = vertex;
      }
      ++count;
      return true;
    };
    near.for_each(from, to, note, total.steps);
    shared_store(counts + edge, count);
  }
};

// Tells each triangle on an edge of that edge's junctions.
struct SpreadTJunctions {
  using Total = Flaw;
  static constexpr const char* kName = "spread_t_junctions";
  PackedView mesh;
  OpenEdges edges;
  const uint32_t* counts;
  const uint32_t* starts;
  const uint32_t* vertices;
  uint32_t* edge_of_corner;
  uint32_t* added;  // By triangle.

  MG_HD void operator()(size_t edge, Flaw& junctions) const {
    if (counts[edge] == 0) return;
    for (size_t own = 0; own < edges.edge(edge).triangles; ++own) {
      const uint32_t corner = edges.list.corners[edges.entries[edge] + own];
      edge_of_corner[corner] = static_cast<uint32_t>(edge);
      atomic_add(added + corner / 3, counts[edge]);
    }
    junctions.merge({counts[edge], 0, mesh.position(vertices[starts[edge]])});
  }
};

// Each junction cuts a piece off its triangle, toward the corner across.
struct SplitAtTJunctions {
  static constexpr const char* kName = "split_at_t_junctions";
  SpreadTJunctions found;
  const uint32_t* first_added;
  Triangle* triangles;
  uint32_t* sources;

  // The piece's edge from a to b is that of `corner`. What stays of it starts at the last junction. Returns
  // the place of the piece that has its vertex a.
  MG_HD size_t split(uint32_t corner, size_t place, Triangle piece, size_t& next) const {
    const uint32_t edge = found.edge_of_corner[corner];
    const uint32_t count = edge == kNone ? 0 : found.counts[edge];
    const size_t first = count == 0 ? place : next;
    const bool runs_upward = piece.a < piece.b;
    for (uint32_t step = 0; step < count; ++step, ++next) {
      const uint32_t vertex = found.vertices[found.starts[edge] + (runs_upward ? step : count - 1 - step)];
      triangles[next] = {piece.a, vertex, piece.c};
      sources[next] = corner / 3;
      piece.a = vertex;
    }
    triangles[place] = piece;
    return first;
  }

  MG_HD void operator()(size_t triangle) const {
    sources[triangle] = static_cast<uint32_t>(triangle);
    if (found.added[triangle] == 0) return;
    size_t next = found.mesh.triangle_count + first_added[triangle];
    const size_t at_a = split(corner_of(triangle, 0), triangle, found.mesh.triangle(triangle), next);
    const Triangle at_b = triangles[triangle];
    split(corner_of(triangle, 1), triangle, {at_b.b, at_b.c, at_b.a}, next);
    // If the first edge was whole, the last piece of the second split has the third edge.
    const Triangle last = triangles[at_a];
    split(corner_of(triangle, 2), at_a,
          at_a == triangle ? Triangle{last.b, last.c, last.a} : Triangle{last.c, last.a, last.b}, next);
  }
};

// If there are junctions, `sources` gets for each triangle the one that it is a piece of. Where many edges
// lie along one line, the search would be quadratic, and finds none.
template <class Executor>
Flaw split_t_junctions(EditableSurface<Executor>& surface, const UnitFrame& frame, double gap,
                       BufferOf<Executor, uint32_t>& sources) {
  if (surface->edges().total.boundary == 0) return {};
  Executor& executor = surface->executor();
  const PackedView mesh = surface->view();
  const HalfEdgeList list = surface->edges().list();
  const auto entries = select_items(executor, list.size, StartsOpenEdge{list});
  const OpenEdges edges{list, entries.data()};
  const size_t count = entries.size();
  auto end_vertices = executor.template allocate<uint64_t>(2 * count);
  auto ends = numbered(executor, 2 * count);
  executor.for_each(2 * count, KeyEdgeEnds{edges, end_vertices.data()});
  executor.sort(end_vertices, ends, bits_for(mesh.vertex_count));
  const BoundaryVertices<Executor> boundary(*surface, frame, gap);
  auto counts = executor.template allocate<uint32_t>(count);
  FindTJunctions find{boundary.near(), edges, end_vertices.data(), ends.data(), 2 * count, counts.data()};
  if (would_exceed(executor, count, find, limits::search_steps(count) / 8)) return {};
  reduce_slow(executor, count, find);
  const ListLayout<Executor> junctions(executor, counts);
  if (junctions.size == 0 || junctions.size > lesser(limits::kTriangles, 100'000 + 8 * uint64_t{count}))
    return {};

  auto keys = executor.template allocate<uint64_t>(junctions.size);
  auto vertices = executor.template allocate<uint32_t>(junctions.size);
  find.starts = junctions.starts.data();
  find.keys = keys.data();
  find.vertices = vertices.data();
  reduce_slow(executor, count, find);
  executor.sort(keys, vertices, 32 + bits_for(count));

  auto edge_of_corner = executor.template filled<uint32_t>(3 * mesh.triangle_count, 0xFF);
  auto added = executor.template filled<uint32_t>(mesh.triangle_count, 0);
  const SpreadTJunctions spread{
      mesh, edges, counts.data(), find.starts, vertices.data(), edge_of_corner.data(), added.data()};
  const Flaw found = executor.reduce(count, spread);
  const ListLayout<Executor> pieces(executor, added);
  if (pieces.size > 100'000 + 16 * uint64_t{list.size}) return {};
  sources = executor.template allocate<uint32_t>(mesh.triangle_count + pieces.size);
  surface.edit(pieces.size, [&](Triangle* triangles) {
    executor.for_each(mesh.triangle_count,
                      SplitAtTJunctions{spread, pieces.starts.data(), triangles, sources.data()});
  });
  return found;
}

}  // namespace meshgauge
