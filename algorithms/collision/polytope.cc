#include "algorithms/collision/polytope.h"

#include "core/error.h"

namespace meshgauge {

HalfSpace supporting(Vec3 normal, std::span<const Vec3> points) {
  double offset = -kInfinity;
  for (const Vec3 point : points) offset = greater(offset, dot(normal, point));
  return {normal, offset};
}

std::vector<HalfSpace> half_spaces_of(const ConvexHull& hull) {
  std::vector<HalfSpace> spaces;
  for (const Facet& facet : hull.facets) {
    if (const Vec3 normal = normalized(facet.scaled_normal()); !is_zero(normal))
      spaces.push_back(supporting(normal, hull.points));
  }
  return spaces;
}

Box box_around(std::span<const Vec3> points) {
  Box box;
  for (const Vec3 point : points) box.add(point);
  return box;
}

ConvexHull hull_around(std::span<const Vec3> points) {
  std::optional<ConvexHull> hull = convex_hull_of(points);
  if (!hull) throw Error(ErrorCode::kLimit, "its convex hull would take quadratic time");
  return std::move(*hull);
}

SimplePolytope::SimplePolytope(const BoundingObb& box) {
  for (uint32_t corner = 0; corner < 8; ++corner) {
    const std::array sides{corner & 1, corner >> 1 & 1, corner >> 2};
    const Vec3 offset{(sides[0] - 0.5) * box.size.x, (sides[1] - 0.5) * box.size.y,
                      (sides[2] - 0.5) * box.size.z};
    vertices_.push_back(
        {box.center + box.axes.combined(offset), {sides[0], 2 + sides[1], 4 + sides[2]}, next_number_++});
  }
}

// Two vertices that share two planes are the ends of an edge.
SimplePolytope SimplePolytope::within(const HalfSpace& space) const {
  SimplePolytope cut;
  cut.planes_ = planes_ + 1;
  cut.next_number_ = next_number_;
  std::vector<Vertex> removed;
  for (const Vertex& vertex : vertices_)
    (space.height_of(vertex.position) > 0 ? removed : cut.vertices_).push_back(vertex);
  const size_t kept = cut.vertices_.size();
  for (const Vertex& outer : removed) {
    for (size_t number = 0; number < kept; ++number) {
      const Vertex inner = cut.vertices_[number];
      std::array<uint32_t, 3> shared{};
      if (std::ranges::set_intersection(outer.planes, inner.planes, shared.begin()).out != shared.begin() + 2)
        continue;
      shared[2] = planes_;
      const double depth = -space.height_of(inner.position);
      const double share = depth / (depth + space.height_of(outer.position));
      cut.vertices_.push_back(
          {inner.position + (outer.position - inner.position) * share, shared, cut.next_number_++});
    }
  }
  return cut;
}

std::vector<Vec3> SimplePolytope::positions() const {
  std::vector<Vec3> all(vertices_.size());
  std::ranges::transform(vertices_, all.begin(), &Vertex::position);
  return all;
}

}  // namespace meshgauge
