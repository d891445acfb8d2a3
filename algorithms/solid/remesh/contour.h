// The surface between a lattice's marked points and the others. It has a vertex on each edge from one to the
// other. An item is a word, and has the edges and cubes that start at its points.
#pragma once

#include "algorithms/solid/remesh/cube_cases.h"
#include "algorithms/solid/remesh/lattice.h"
#include "core/exec/executor.h"
#include "core/geometry/summary.h"
#include "core/geometry/triangle.h"
#include "core/limits.h"

namespace meshgauge {

struct MarkedLattice {
  Lattice lattice;
  const uint64_t* words;

  // The word that starts at the point. Nothing beyond the lattice is marked.
  MG_HD uint64_t word_at(LatticePoint first) const {
    const bool is_within = first.x < lattice.size.x && first.y < lattice.size.y && first.z < lattice.size.z;
    return is_within ? words[lattice.word_of(first)] : 0;
  }

  // The marks of the points that follow those of a word along an axis.
  MG_HD uint64_t word_after(LatticePoint first, int axis) const {
    if (axis < 2) return word_at(first.next_along(axis));
    return word_at(first) >> 1 | word_at({first.x, first.y, first.z + Lattice::kWordBits}) << 63;
  }

  // The points of a word that are marked, or next to one that is. Nothing before the lattice is marked
  // either.
  MG_HD uint64_t word_with_neighbours(LatticePoint first) const {
    const auto [x, y, z] = first;
    return word_at(first) | word_after(first, 0) | word_after(first, 1) | word_after(first, 2) |
           word_at({x - 1, y, z}) | word_at({x, y - 1, z}) | word_at(first) << 1 |
           word_at({x, y, z - Lattice::kWordBits}) >> 63;
  }

  MG_HD uint64_t crossed_edges(LatticePoint first, int axis) const {
    return word_at(first) ^ word_after(first, axis);
  }

  MG_HD bool is_marked(LatticePoint point) const {
    return (words[lattice.word_of(point)] & bit_of(point.z)) != 0;
  }
};

struct LatticeEdge {
  LatticePoint from;
  int axis;
};

struct ListCrossedEdges {
  using Total = Count;
  static constexpr const char* kName = "list_crossed_edges";
  MarkedLattice marks;
  uint32_t* first_vertices = nullptr;
  LatticeEdge* edges = nullptr;

  MG_HD void operator()(size_t word, Count& count) const {
    const LatticePoint first = marks.lattice.first_of(word);
    for (int axis = 0; axis < 3; ++axis) {
      if (const uint64_t crossed = marks.crossed_edges(first, axis); crossed != 0)
        count.value += count_ones(crossed);
    }
  }

  MG_HD void emit(size_t word, Count before) const {
    const LatticePoint first = marks.lattice.first_of(word);
    first_vertices[word] = static_cast<uint32_t>(before.value);
    for (int axis = 0; axis < 3; ++axis) {
      for (uint64_t left = marks.crossed_edges(first, axis); left != 0; left &= left - 1) {
        edges[before.value++] = {{first.x, first.y, first.z + trailing_zeros(left)}, axis};
      }
    }
  }
};

struct ListContourTriangles {
  using Total = Count;
  static constexpr const char* kName = "list_contour_triangles";
  MarkedLattice marks;
  const CubeCase* cases;
  const uint32_t* first_vertices;
  Triangle* triangles = nullptr;

  // Calls visit(lowest corner, case) for each cube that the surface passes through.
  template <class Visit>
  MG_HD void for_each_cube(size_t word, const Visit& visit) const {
    const LatticePoint first = marks.lattice.first_of(word);
    uint64_t corners[8];
    uint64_t mixed = 0;
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const LatticePoint own{first.x + (corner & 1), first.y + (corner >> 1 & 1), first.z};
      corners[corner] = corner < 4 ? marks.word_at(own) : marks.word_after(own, 2);
      mixed |= corners[corner] ^ corners[0];
    }
    for (; mixed != 0; mixed &= mixed - 1) {
      const int bit = trailing_zeros(mixed);
      uint64_t solid = 0;
      for (uint32_t corner = 0; corner < 8; ++corner) solid |= (corners[corner] >> bit & 1) << corner;
      visit(LatticePoint{first.x, first.y, first.z + bit}, cases[solid]);
    }
  }

  MG_HD_CALLED uint32_t vertex_on(LatticePoint cube, uint32_t edge) const {
    const LatticePoint from{cube.x + (edge & 1), cube.y + (edge >> 1 & 1), cube.z + (edge >> 2 & 1)};
    const LatticePoint first{from.x, from.y, from.z - from.z % Lattice::kWordBits};
    const auto own_axis = static_cast<int>(edge / 8);
    uint32_t number = first_vertices[marks.lattice.word_of(from)];
    for (int axis = 0; axis < own_axis; ++axis) number += count_ones(marks.crossed_edges(first, axis));
    return number + count_ones(marks.crossed_edges(first, own_axis) & (bit_of(from.z) - 1));
  }

  MG_HD void operator()(size_t word, Count& count) const {
    for_each_cube(word, [&](LatticePoint /*cube*/, const CubeCase& own) { count.value += own.triangles; });
  }

  MG_HD void emit(size_t word, Count before) const {
    for_each_cube(word, [&](LatticePoint cube, const CubeCase& own) {
      for (size_t triangle = 0; triangle < own.triangles; ++triangle) {
        const uint8_t* edges = own.edges + 3 * triangle;
        triangles[before.value++] = {vertex_on(cube, edges[0]), vertex_on(cube, edges[1]),
                                     vertex_on(cube, edges[2])};
      }
    });
  }
};

template <class Executor>
struct Contour {
  BufferOf<Executor, LatticeEdge> edges;  // By vertex.
  BufferOf<Executor, Triangle> triangles;
};

template <class Executor>
Contour<Executor> find_contour(Executor& executor, const MarkedLattice& marks) {
  const size_t words = marks.lattice.words();
  const auto vertex_scan = executor.scan(words, ListCrossedEdges{marks});
  const uint64_t vertices = vertex_scan.total.value;
  if (vertices == 0) return {};
  check_limit(2 * vertices, limits::kTriangles, "triangles after remeshing");
  auto first_vertices = executor.template allocate<uint32_t>(words);
  Contour<Executor> contour{executor.template allocate<LatticeEdge>(vertices)};
  executor.emit(vertex_scan, ListCrossedEdges{marks, first_vertices.data(), contour.edges.data()});

  const auto cases = executor.template upload<CubeCase>(cube_cases());
  ListContourTriangles list{marks, cases.data(), first_vertices.data()};
  const auto triangle_scan = executor.scan(words, list);
  check_limit(triangle_scan.total.value, limits::kTriangles, "triangles after remeshing");
  contour.triangles = executor.template allocate<Triangle>(triangle_scan.total.value);
  list.triangles = contour.triangles.data();
  executor.emit(triangle_scan, list);
  return contour;
}

}  // namespace meshgauge
