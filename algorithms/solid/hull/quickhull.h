// Quickhull (Barber, Dobkin and Huhdanpaa, 1996) on exact signs. So no facets need merging, which takes
// quadratic time on the flat, round faces of CAD parts.
#pragma once

#include <array>

#include "core/geometry/predicates.h"
#include "core/host_buffer.h"
#include "core/workers.h"

namespace meshgauge {

struct HullFace {
  Triangle corners{};
  std::array<uint32_t, 3> across{};  // The face at the edge that leaves each corner.
  uint32_t first_outside = kNone;    // Of the list of points that wait in front of it.
  uint32_t farthest = kNone;
  double height = -kInfinity;
  uint32_t outside_count = 0;
  uint8_t region = 0;  // While several threads are at work, only that region's may change it.
  bool is_alive = true;

  bool is_waiting() const { return is_alive && outside_count > 0; }
};

// The hull of the points that have been added so far. Each other point is inside, or waits at a face.
struct PartialHull {
  // `start` is a tetrahedron, whose first three corners face away from the last.
  PartialHull(HostBuffer<Vec3> all, std::array<uint32_t, 4> start);

  ExactPlane plane_of(uint32_t face) const {
    const auto [a, b, c] = faces[face].corners;
    return ExactPlane({points[a], points[b], points[c]});
  }

  // The point must lie in front of `plane`, which is the face's.
  void add_outside(uint32_t face, const ExactPlane& plane, uint32_t point) {
    HullFace& own = faces[face];
    next_outside[point] = std::exchange(own.first_outside, point);
    ++own.outside_count;
    if (const double height = plane.height_of(points[point]); height > own.height) {
      own.height = height;
      own.farthest = point;
    }
  }

  // Calls visit(face, side) for each face that has the vertex, starting with one that is known to.
  template <class Visit>
  void for_each_around(uint32_t first_face, uint32_t vertex, const Visit& visit) const {
    uint32_t face = first_face;
    do {
      const uint32_t side = side_at(face, vertex);
      visit(face, side);
      face = faces[face].across[side];
    } while (face != first_face);
  }

  uint32_t side_at(uint32_t face, uint32_t vertex) const {
    const Triangle& corners = faces[face].corners;
    return (corners.b == vertex ? 1 : 0) + (corners.c == vertex ? 2 : 0);
  }

  HostBuffer<Vec3> points;
  HostBuffer<uint32_t> next_outside;  // By point.
  HostBuffer<HullFace> faces;         // With dead ones among them.
  double steps = 0;                   // That it has taken.
};

// Adds all points that wait. False if that would take more than `budget` steps in all.
bool finish_hull(PartialHull& hull, double budget, Workers& workers);

}  // namespace meshgauge
