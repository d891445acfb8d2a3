// Convex polytopes that planes cut down.
#pragma once

#include <algorithm>

#include "algorithms/solid/hull/min_volume_obb.h"
#include "core/geometry/box.h"

namespace meshgauge {

struct HalfSpace {
  Vec3 normal;  // A unit vector that points out of it.
  double offset;

  double height_of(Vec3 point) const { return dot(normal, point) - offset; }
  HalfSpace opposite() const { return {normal * -1, -offset}; }
};

// The least with that normal that holds the points. A sliver's own plane may be far off.
HalfSpace supporting(Vec3 normal, std::span<const Vec3> points);

// One for each facet.
std::vector<HalfSpace> half_spaces_of(const ConvexHull& hull);

Box box_around(std::span<const Vec3> points);

// Throws past the limit on work.
ConvexHull hull_around(std::span<const Vec3> points);

// Three planes meet at each vertex, so where more do, several vertices coincide.
class SimplePolytope {
 public:
  struct Vertex {
    Vec3 position;
    std::array<uint32_t, 3> planes;
    uint32_t number;  // No other has had it.
  };

  explicit SimplePolytope(const BoundingObb& box);

  SimplePolytope within(const HalfSpace& space) const;

  const std::vector<Vertex>& vertices() const { return vertices_; }
  std::vector<Vec3> positions() const;

 private:
  SimplePolytope() = default;

  std::vector<Vertex> vertices_;
  uint32_t planes_ = 6;
  uint32_t next_number_ = 0;
};

}  // namespace meshgauge
