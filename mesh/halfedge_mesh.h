// An editable half-edge mesh. It holds no channels: each face records where in the input its values come
// from, and mesh/remap.h copies them at the end.
#pragma once

#include <vector>

#include "mesh/view.h"

namespace meshgauge {

struct FaceProvenance {
  uint32_t triangle;  // Of the input: the one that it is, is a part of, or was added beside.
  Triangle corners;   // Of the input or, from HalfedgeMesh::first_blend on, blends.
  bool is_reversed = false;
  bool is_new = false;
};

// A corner that a split has added, interpolated between two others. Those are numbered as in FaceProvenance.
struct Blend {
  uint32_t from, to;
  double share;
};

// Half-edges are implicit, as in a corner table: half-edge 3t + k leaves corner k of triangle t, so only the
// twins are stored. Vertices may be non-manifold. A dropped triangle stays, collapsed, until compact().
struct HalfedgeMesh {
  // Takes a mesh's positions and triangles. Each triangle is its own source, and has no twins yet.
  static HalfedgeMesh take_from(HostMesh& mesh);

  HostBuffer<Vec3> positions;
  HostBuffer<Triangle> triangles;
  std::vector<FaceProvenance> provenances;
  std::vector<uint32_t> twins;  // By corner: the half-edge that it is joined to, or kNone.
  std::vector<Blend> blends;
  uint32_t first_blend = 0;
  bool keeps_to_floats = false;
  double max_displacement = 0;

  PackedView view() const { return {positions.data(), triangles.data(), positions.size(), triangles.size()}; }
  uint32_t corner_count() const { return static_cast<uint32_t>(3 * triangles.size()); }
  bool is_dropped(size_t triangle) const { return triangles[triangle].collapsed(); }
  Facet facet(size_t triangle) const { return facet_of(view(), triangle); }

  uint32_t from(uint32_t corner) const { return view().vertex_at(corner); }
  uint32_t to(uint32_t corner) const { return from(next_corner(corner)); }
  uint32_t apex(uint32_t corner) const { return from(previous_corner(corner)); }
  Vec3 along(uint32_t corner) const { return positions[to(corner)] - positions[from(corner)]; }
  uint32_t source_of(uint32_t corner) const { return provenances[corner / 3].corners[corner % 3]; }

  // As the output will hold it.
  Vec3 rounded(Vec3 position) const;

  uint32_t add_vertex(Vec3 position);
  uint32_t add_blend(const Blend& blend);
  void set_vertex(uint32_t corner, uint32_t vertex);
  uint32_t add_triangle(Triangle triangle, const FaceProvenance& provenance);

  // Either may be kNone.
  void join(uint32_t one, uint32_t other);

  // Splits the triangle in two at a vertex on this half-edge, which then ends there. Returns the other part
  // of the half-edge, which has no twin yet.
  uint32_t split(uint32_t corner, uint32_t vertex);

  // The same on both sides of the edge, with all twins right.
  uint32_t split_edge(uint32_t corner, uint32_t vertex);

  // The functions from here to collapse() need consistent winding around the edge's ends.

  // The half-edges that leave this one's vertex within its fan, counter-clockwise. An open fan starts at the
  // boundary.
  template <class Visit>
  void for_each_in_fan(uint32_t corner, const Visit& visit) const {
    uint32_t first = corner;
    while (twins[first] != kNone) {
      first = next_corner(twins[first]);
      if (first == corner) break;
    }
    visit(first);
    for (uint32_t next = twins[previous_corner(first)]; next != kNone && next != first;
         next = twins[previous_corner(next)])
      visit(next);
  }
  std::vector<uint32_t> fan_of(uint32_t corner) const;

  // Not on the boundary, or where the other diagonal of its two triangles is an edge already.
  bool can_flip(uint32_t corner) const;

  // Puts that diagonal in the edge's place.
  void flip(uint32_t corner);

  // Merges the half-edge's start into its end, and drops the triangles on it. The corners that move take
  // their values from the end's corner in this triangle. Does nothing and returns false if that would change
  // the topology: the link condition of Dey and others (1999).
  bool collapse(uint32_t corner);

  void drop(size_t triangle);

  // These two leave the twins invalid.
  void reverse_winding(size_t triangle);
  void compact();
};

inline uint64_t key_of_edge(uint32_t from, uint32_t to) { return uint64_t{from} << 32 | to; }
inline uint64_t key_of_either_way(uint32_t one, uint32_t other) {
  return key_of_edge(lesser(one, other), greater(one, other));
}

// From -180 to 180, counter-clockwise about the z of the axes.
double degrees_about(const Axes& axes, Vec3 direction);

}  // namespace meshgauge
