// A few triangles of a surface, on the host. The steps that are serial work on these, so that the time that
// they take goes by the flaws and not by the size of the mesh.
#pragma once

#include <functional>

#include "mesh/halfedge_mesh.h"

namespace meshgauge {

struct ExcerptRow {
  Facet facet;  // In the coordinates of the frame.
  Triangle corners;
  uint32_t triangle;
  uint32_t patch;
  uint32_t marked_sides;  // Bit k is for the half-edge that leaves corner k.
};

struct Excerpt {
  explicit Excerpt(std::span<const ExcerptRow> rows);

  // These two give the numbers that the whole surface has.
  uint32_t whole_corner(uint32_t corner) const { return corner_of(triangles[corner / 3], corner % 3); }
  Triangle whole_vertices(Triangle own) const { return {vertices[own.a], vertices[own.b], vertices[own.c]}; }

  // Calls visit(half-edges) for each edge that those belong to.
  void for_each_edge(std::vector<uint32_t> corners,
                     const std::function<void(std::span<const uint32_t>)>& visit) const;

  HalfedgeMesh mesh;  // Without twins at first.
  std::vector<uint32_t> vertices;
  std::vector<uint32_t> triangles;
  std::vector<uint32_t> patches;  // By triangle.
  std::vector<uint32_t> marked_corners;
};

}  // namespace meshgauge
