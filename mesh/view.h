// How kernels see a mesh. Algorithms are templates over a view with these members.
#pragma once

#include "core/geometry/triangle.h"
#include "mesh/mesh.h"

namespace meshgauge {

// The arrays of a Mesh.
struct PackedView {
  const Vec3* positions;
  const Triangle* triangles;
  size_t vertex_count;
  size_t triangle_count;

  // Member by member, because g++ copies a whole Vec3 into a Facet by way of the stack.
  MG_HD Vec3 position(size_t vertex) const {
    MG_ASSERT(vertex < vertex_count);
    return {positions[vertex].x, positions[vertex].y, positions[vertex].z};
  }
  MG_HD Triangle triangle(size_t index) const {
    MG_ASSERT(index < triangle_count);
    return triangles[index];
  }
  MG_HD uint32_t vertex_at(uint32_t corner) const {
    MG_ASSERT(corner / 3 < triangle_count);
    return reinterpret_cast<const uint32_t*>(triangles)[corner];
  }
};

template <template <class> class Buffer>
PackedView view_of(const Mesh<Buffer>& mesh) {
  return {mesh.positions.data(), mesh.triangles.data(), mesh.positions.size(), mesh.triangles.size()};
}

// The vertices of a corner's triangle, from that corner on.
template <class View>
MG_HD Triangle triangle_from(const View& mesh, uint32_t corner) {
  // Bits 2k and 2k + 1 hold (k + 1) mod 3, which spares the branches of next_corner().
  constexpr uint32_t kNextSides = 0b01'00'10'01;
  const uint32_t side = corner % 3;
  const uint32_t later = kNextSides >> (2 * side);
  return {mesh.vertex_at(corner), mesh.vertex_at(corner - side + (later & 3)),
          mesh.vertex_at(corner - side + (later >> 2 & 3))};
}

template <class View>
MG_HD Facet facet_of(const View& mesh, Triangle corners) {
  return {mesh.position(corners.a), mesh.position(corners.b), mesh.position(corners.c)};
}

template <class View>
MG_HD Facet facet_of(const View& mesh, size_t triangle) {
  return facet_of(mesh, mesh.triangle(triangle));
}

// How many items ahead a loop asks for what lies scattered in memory.
inline constexpr size_t kPrefetchDistance = 16;

template <class T>
MG_HD void prefetch_corners(const T* by_vertex, Triangle corners) {
  prefetch(by_vertex + corners.a);
  prefetch(by_vertex + corners.b);
  prefetch(by_vertex + corners.c);
}

// For a loop that is at `index` of an order of all the triangles.
MG_HD void prefetch_facets(const PackedView& mesh, const uint32_t* order, size_t index) {
  if (index + 2 * kPrefetchDistance >= mesh.triangle_count) return;
  prefetch(mesh.triangles + order[index + 2 * kPrefetchDistance]);
  prefetch_corners(mesh.positions, mesh.triangles[order[index + kPrefetchDistance]]);
}

}  // namespace meshgauge
