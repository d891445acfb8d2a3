// Visits every edge once.
//
// Most vertices are regular: their triangles close into one consistently wound fan, so every edge there
// has two triangles and can be counted on the spot. Only the half-edges that touch another kind of vertex
// are listed and sorted. An edge is counted by whichever route its lower vertex takes.
#pragma once

#include <concepts>

#include "core/exec/select.h"
#include "mesh/surface/stars.h"

namespace meshgauge {

struct EdgeTotal {
  uint64_t edges = 0;
  uint64_t boundary = 0;
  uint64_t nonmanifold = 0;
  uint64_t misoriented = 0;
  uint64_t unbalanced = 0;  // Non-manifold, and run more often one way than the other.
  uint64_t doubled = 0;     // Between two triangles on the same three vertices.
  uint64_t irregular_vertices = 0;

  MG_HD void merge(const EdgeTotal& other) {
    edges += other.edges;
    boundary += other.boundary;
    nonmanifold += other.nonmanifold;
    misoriented += other.misoriented;
    unbalanced += other.unbalanced;
    doubled += other.doubled;
    irregular_vertices += other.irregular_vertices;
  }

  bool open() const { return edges == 0 || boundary > 0; }
  bool watertight() const { return !open() && nonmanifold == 0; }
  bool oriented() const { return misoriented == 0 && unbalanced == 0; }
};

template <class View>
struct VisitRegularEdges {
  using Total = EdgeTotal;
  static constexpr const char* kName = "regular_edges";
  View mesh;
  StarLinks stars;
  uint32_t* partners;  // May be null, or the links themselves: an item touches only its own corners' places.
  uint32_t* valences;
  uint8_t* is_irregular;

  // In the star's descending order. Triangle i leaves the vertex towards ahead[i], and triangle across[i]
  // comes back along that edge.
  struct Fan {
    uint32_t ahead[Star::kCapacity];
    uint32_t across[Star::kCapacity];
  };

  MG_HD bool closes(const Star& star, Fan& fan) const {
    if (star.is_hub || star.size < 3) return false;
    uint32_t behind[Star::kCapacity]{};
    for (unsigned index = 0; index < star.size; ++index) {
      const Triangle turned = triangle_from(mesh, star.descending[index]);
      fan.ahead[index] = turned.b;
      behind[index] = turned.c;
    }
    for (unsigned index = 0; index < star.size; ++index) {
      fan.across[index] = place_in_star(behind, star.size, fan.ahead[index]);
      if (fan.across[index] == star.size) return false;
    }
    unsigned steps = 1;
    for (unsigned at = fan.across[0]; at != 0 && steps <= star.size; at = fan.across[at]) ++steps;
    return steps == star.size;
  }

  // Where a vertex's triangles are numbered far apart, as in scans, each link misses the cache, and a list
  // reveals them only one by one. So this follows many lists in step, for as far as most reach.
  MG_HD void warm_up(size_t first_vertex) const
    requires std::same_as<View, PackedView>
  {
    constexpr size_t kTrianglesInCache = size_t{1} << 17;
    constexpr int kUsualValence = 6;
    if (mesh.triangle_count <= kTrianglesInCache) return;
    uint32_t corners[kLanes];
    for (unsigned lane = 0; lane < kLanes; ++lane) corners[lane] = stars.heads[first_vertex + lane];
    for (int step = 0; step < kUsualValence; ++step) {
      for (uint32_t& corner : corners) {
        if (corner == kNone) continue;
        prefetch(mesh.triangles + corner / 3);
        corner = stars.links[corner];
      }
    }
  }

  MG_HD void operator()(size_t item, EdgeTotal& total) const {
    const auto vertex = static_cast<uint32_t>(item);
    Star star;
    Fan fan;
    stars.gather(vertex, star);
    const bool irregular = star.size > 0 && !closes(star, fan);
    is_irregular[vertex] = irregular ? 1 : 0;
    valences[vertex] = irregular ? 0 : star.size;
    if (irregular) {
      ++total.irregular_vertices;
      return;
    }
    for (unsigned index = 0; index < star.size; ++index) {
      // Which end is the lower is a toss-up, so a branch would cost more than storing the kNone again.
      const uint32_t is_other_ends = fan.ahead[index] < vertex ? 1 : 0;
      total.edges += 1 - is_other_ends;
      if (partners != nullptr)
        partners[star.descending[index]] = star.descending[fan.across[index]] | (0 - is_other_ends);
    }
  }
};

// The half-edges at irregular vertices, sorted by lower vertex, higher vertex and direction.
struct HalfEdgeList {
  const uint64_t* keys;
  const uint32_t* corners;
  size_t size;
  int vertex_bits;

  struct Edge {
    uint32_t low, high;
    size_t upward;  // How many triangles run from `low` to `high`.
    size_t triangles;

    MG_HD bool misoriented() const { return triangles == 2 && upward != 1; }

    // How many more run one way than the other.
    MG_HD size_t imbalance() const { return 2 * greater(upward, triangles - upward) - triangles; }
  };

  static MG_HD uint64_t key_of(uint32_t from, uint32_t to, int bits) {
    return (((uint64_t{lesser(from, to)} << bits) | greater(from, to)) << 1) | (from > to ? 1U : 0U);
  }

  MG_HD bool starts_edge(size_t entry) const {
    return entry == 0 || keys[entry] >> 1 != keys[entry - 1] >> 1;
  }

  MG_HD Edge edge_at(size_t entry) const {
    MG_ASSERT(entry < size && starts_edge(entry));
    const uint64_t edge = keys[entry] >> 1;
    const size_t middle = end_of_run(keys, entry, size, edge << 1);
    const size_t end = end_of_run(keys, middle, size, (edge << 1) | 1);
    return {static_cast<uint32_t>(edge >> vertex_bits),
            static_cast<uint32_t>(edge & ((uint64_t{1} << vertex_bits) - 1)), middle - entry, end - entry};
  }
};

template <class View>
struct ListHalfEdges {
  using Total = Count;
  static constexpr const char* kName = "list_half_edges";
  View mesh;
  const uint8_t* is_irregular;
  int vertex_bits;
  uint64_t* keys = nullptr;
  uint32_t* corners = nullptr;
  uint32_t* partners = nullptr;  // Cleared at irregular vertices, where they may still hold links.

  template <class Visit>
  MG_HD void for_each_listed(size_t index, const Visit& visit) const {
    const Triangle triangle = mesh.triangle(index);
    if (triangle.collapsed()) return;
    const auto [a, b, c] = triangle;
    if ((is_irregular[a] | is_irregular[b]) != 0) visit(0U, a, b);
    if ((is_irregular[b] | is_irregular[c]) != 0) visit(1U, b, c);
    if ((is_irregular[c] | is_irregular[a]) != 0) visit(2U, c, a);
  }
  MG_HD void operator()(size_t index, Count& count) const {
    for_each_listed(index, [&](uint32_t, uint32_t, uint32_t) { ++count.value; });
  }
  MG_HD void emit(size_t index, Count before) const {
    for_each_listed(index, [&](uint32_t side, uint32_t from, uint32_t to) {
      keys[before.value] = HalfEdgeList::key_of(from, to, vertex_bits);
      corners[before.value++] = corner_of(index, side);
      if (partners != nullptr && is_irregular[from] != 0) partners[corner_of(index, side)] = kNone;
    });
  }
};

template <class View>
struct VisitListedEdges {
  using Total = EdgeTotal;
  static constexpr const char* kName = "irregular_edges";
  View mesh;
  HalfEdgeList list;
  uint32_t* partners;  // May be null.
  uint32_t* valences;
  const uint8_t* is_irregular;

  MG_HD uint32_t apex(uint32_t corner) const { return mesh.vertex_at(previous_corner(corner)); }

  MG_HD void operator()(size_t entry, EdgeTotal& total) const {
    if (!list.starts_edge(entry)) return;
    const HalfEdgeList::Edge edge = list.edge_at(entry);
    if (is_irregular[edge.high] != 0) atomic_add(valences + edge.high, 1);
    if (is_irregular[edge.low] == 0) return;
    atomic_add(valences + edge.low, 1);
    const uint32_t corner = list.corners[entry];
    const uint32_t other_corner = edge.triangles == 2 ? list.corners[entry + 1] : corner;
    if (partners != nullptr) partners[corner] = other_corner;
    ++total.edges;
    if (edge.triangles == 1) ++total.boundary;
    if (edge.misoriented()) ++total.misoriented;
    if (edge.triangles == 2 && apex(corner) == apex(other_corner)) ++total.doubled;
    if (edge.triangles > 2) ++total.nonmanifold;
    if (edge.triangles > 2 && 2 * edge.upward != edge.triangles) ++total.unbalanced;
  }
};

struct SummarizeValences {
  using Total = Series;
  static constexpr const char* kName = "valences";
  const uint32_t* valences;

  MG_HD void operator()(size_t vertex, Series& series) const {
    if (valences[vertex] > 0) series.add(valences[vertex]);
  }
};

template <class Executor>
struct Edges {
  EdgeTotal total;
  BufferOf<Executor, uint32_t> valences;  // 0 for a vertex in no triangle.
  BufferOf<Executor, uint8_t> is_irregular;
  BufferOf<Executor, uint64_t> keys;
  BufferOf<Executor, uint32_t> corners;

  // By corner, if asked for. One half-edge stands for each edge, and holds a corner of the edge's other
  // triangle, or itself unless there are exactly two. The rest hold kNone.
  BufferOf<Executor, uint32_t> partners;

  HalfEdgeList list() const { return {keys.data(), corners.data(), keys.size(), bits_for(valences.size())}; }
};

// The half-edge of the other triangle on this one's edge. kNone unless this one stands for the edge, and
// there are exactly two.
template <class View>
MG_HD uint32_t other_half_edge(const View& mesh, const uint32_t* partners, uint32_t corner) {
  const uint32_t partner = partners[corner];
  if (partner == kNone || partner == corner) return kNone;
  const bool leads_elsewhere = mesh.vertex_at(partner) == mesh.vertex_at(corner) &&
                               mesh.vertex_at(next_corner(partner)) != mesh.vertex_at(next_corner(corner));
  return leads_elsewhere ? previous_corner(partner) : partner;
}

// `room_for_partners` is empty, or full of kNone, or holds the links of the stars.
template <class Executor, class View>
Edges<Executor> find_edges(Executor& executor, const View& mesh, StarLinks stars,
                           BufferOf<Executor, uint32_t> room_for_partners = {}) {
  Edges<Executor> edges;
  edges.partners = std::move(room_for_partners);
  uint32_t* partners = edges.partners.data();
  edges.valences = executor.template allocate<uint32_t>(mesh.vertex_count);
  edges.is_irregular = executor.template allocate<uint8_t>(mesh.vertex_count);
  uint32_t* valences = edges.valences.data();
  uint8_t* is_irregular = edges.is_irregular.data();
  edges.total = executor.reduce(mesh.vertex_count,
                                VisitRegularEdges<View>{mesh, stars, partners, valences, is_irregular});
  if (edges.total.irregular_vertices == 0) return edges;

  const int bits = bits_for(mesh.vertex_count);
  const auto scan = executor.scan(mesh.triangle_count, ListHalfEdges<View>{mesh, is_irregular, bits});
  edges.keys = executor.template allocate<uint64_t>(scan.total.value);
  edges.corners = executor.template allocate<uint32_t>(scan.total.value);
  executor.emit(
      scan, ListHalfEdges<View>{mesh, is_irregular, bits, edges.keys.data(), edges.corners.data(), partners});
  executor.sort(edges.keys, edges.corners, 2 * bits + 1);
  edges.total.merge(executor.reduce(
      edges.keys.size(), VisitListedEdges<View>{mesh, edges.list(), partners, valences, is_irregular}));
  return edges;
}

}  // namespace meshgauge
