// Exact triangle-triangle intersection tests. Both triangles must have an area, and touching counts.
#pragma once

#include "core/geometry/distance.h"
#include "core/geometry/predicates.h"
#include "core/geometry/summary.h"

namespace meshgauge {

// A facet projected onto a coordinate plane, for tests against coplanar points and segments.
class ProjectedTriangle {
 public:
  MG_HD explicit ProjectedTriangle(const Facet& facet) : facing_(ProjectionAxis::of(facet)) {
    for (uint32_t side = 0; side < 3; ++side) corners_[side] = seen(facet.corner(side));
  }

  MG_HD Vec2 seen(Vec3 point) const { return project_along_axis(facing_.axis, point); }

  // 1 on the triangle's side of the edge that leaves corner `edge`, and -1 beyond it.
  MG_HD int side_of(int edge, Vec2 point) const {
    return facing_.turn * orient2d(corners_[edge], corners_[edge == 2 ? 0 : edge + 1], point);
  }

  // Whether all three points are beyond one of its edges.
  MG_HD_CALLED bool has_separating_edge(const Facet& points) const {
    for (int edge = 0; edge < 3; ++edge) {
      if (side_of(edge, seen(points.a)) < 0 && side_of(edge, seen(points.b)) < 0 &&
          side_of(edge, seen(points.c)) < 0) {
        return true;
      }
    }
    return false;
  }

  MG_HD_CALLED bool intersects_segment(Vec3 from, Vec3 to) const {
    if (has_separating_edge({from, to, to})) return false;
    int turns = 0;
    for (const Vec2 corner : corners_) turns += orient2d(seen(from), seen(to), corner);
    return turns != 3 && turns != -3;
  }

 private:
  ProjectionAxis facing_;
  Vec2 corners_[3];
};

// `from_side` and `to_side` are orient3d() of the segment's ends against the facet's plane.
MG_HD_CALLED bool segment_intersects(const Facet& facet, Vec3 from, Vec3 to, int from_side, int to_side) {
  if (from_side == to_side) return from_side == 0 && ProjectedTriangle(facet).intersects_segment(from, to);
  const ExactPlane through_a({from, to, facet.a});
  const int ab = through_a.orient3d(facet.b);
  const int ca = -through_a.orient3d(facet.c);
  if (ab * ca < 0) return false;
  return (ab + ca) * ExactPlane({from, to, facet.b}).orient3d(facet.c) >= 0;
}

// Which side of a plane each corner of a facet is on.
struct CornerSides {
  int a, b, c;

  MG_HD CornerSides(const ExactPlane& plane, const Facet& facet)
      : a(plane.orient3d(facet.a)), b(plane.orient3d(facet.b)), c(plane.orient3d(facet.c)) {}

  MG_HD bool are_alike() const { return a == b && b == c; }
};

MG_HD bool any_edge_intersects(const Facet& edges, CornerSides sides, const Facet& facet) {
  return segment_intersects(facet, edges.a, edges.b, sides.a, sides.b) ||
         segment_intersects(facet, edges.b, edges.c, sides.b, sides.c) ||
         segment_intersects(facet, edges.c, edges.a, sides.c, sides.a);
}

// A quick separating-axis test on the facet's normal and the normals of its edges. It is true only if the gap
// is wider than rounding, so false proves nothing.
MG_HD bool has_separating_axis(const Facet& facet, const Facet& other) {
  const Vec3 b = facet.b - facet.a;
  const Vec3 c = facet.c - facet.a;
  const Axes others{other.a - facet.a, other.b - facet.a, other.c - facet.a};
  const Vec3 reach = abs_components(b) + abs_components(c) + abs_components(others.x) +
                     abs_components(others.y) + abs_components(others.z);
  // Any axis will do, so its own rounding is of no concern.
  const auto is_separating_axis = [&](Vec3 axis) {
    const double margin = 0x1p-48 * dot(abs_components(axis), reach) + kUnderflowMargin;
    const Vec3 own{0, dot(axis, b), dot(axis, c)};
    const Vec3 theirs = others(axis);
    return greater(min_component(theirs) - max_component(own), min_component(own) - max_component(theirs)) >
           margin;
  };
  const Vec3 normal = cross(b, c);
  return is_separating_axis(normal) || is_separating_axis(cross(normal, b)) ||
         is_separating_axis(cross(normal, c)) || is_separating_axis(cross(normal, c - b));
}

MG_HD bool triangles_intersect(const Facet& one, const Facet& other) {
  if (has_separating_axis(one, other) || has_separating_axis(other, one)) return false;
  const CornerSides of_other(ExactPlane(one), other);
  if (of_other.are_alike()) {
    return of_other.a == 0 && !ProjectedTriangle(one).has_separating_edge(other) &&
           !ProjectedTriangle(other).has_separating_edge(one);
  }
  const CornerSides of_one(ExactPlane(other), one);
  return !of_one.are_alike() &&
         (any_edge_intersects(other, of_other, one) || any_edge_intersects(one, of_one, other));
}

// They share corner a.
MG_HD bool opposite_edge_intersects(const Facet& one, const Facet& other) {
  const ExactPlane plane_of_one(one);
  const int other_b = plane_of_one.orient3d(other.b);
  const int other_c = plane_of_one.orient3d(other.c);
  if (other_b * other_c > 0) return false;
  const ExactPlane plane_of_other(other);
  const bool are_coplanar = other_b == 0 && other_c == 0;
  const int one_b = are_coplanar ? 0 : plane_of_other.orient3d(one.b);
  const int one_c = are_coplanar ? 0 : plane_of_other.orient3d(one.c);
  if (one_b * one_c > 0) return false;
  return segment_intersects(one, other.b, other.c, other_b, other_c) ||
         segment_intersects(other, one.b, one.c, one_b, one_c);
}

// The other triangle is the edge from a to b, and `apex`.
MG_HD bool is_folded_onto(const Facet& facet, Vec3 apex) {
  const ProjectedTriangle flat(facet);
  return flat.side_of(0, flat.seen(apex)) > 0 && ExactPlane(facet).orient3d(apex) == 0;
}

MG_HD Facet rotated_to(const Facet& facet, uint32_t first) {
  return {facet.corner(first), facet.corner((first + 1) % 3), facet.corner((first + 2) % 3)};
}

// Whether they intersect anywhere but in a vertex or an edge that they share. Equal positions must have equal
// vertex numbers.
MG_HD_CALLED bool is_intersecting_pair(const Facet& one, Triangle corners_of_one, const Facet& other,
                                       Triangle corners_of_other) {
  const uint32_t shared_by_one = corners_among(corners_of_one, corners_of_other);
  if (shared_by_one == 0) return triangles_intersect(one, other);
  if (shared_by_one == 0b111) return false;
  const uint32_t shared_by_other = corners_among(corners_of_other, corners_of_one);
  if ((shared_by_one & (shared_by_one - 1)) == 0) {
    return opposite_edge_intersects(rotated_to(one, trailing_zeros(shared_by_one)),
                                    rotated_to(other, trailing_zeros(shared_by_other)));
  }
  return is_folded_onto(rotated_to(one, (trailing_zeros(~shared_by_one) + 1) % 3),
                        other.corner(trailing_zeros(~shared_by_other)));
}

// The heights of a facet's corners over a plane that has an area, as rounding gives them.
MG_HD Vec3 heights_over(const Facet& plane, const Facet& facet) {
  const Vec3 normal = normalized(plane.scaled_normal());
  return {dot(normal, facet.a - plane.a), dot(normal, facet.b - plane.a), dot(normal, facet.c - plane.a)};
}

// Whether each reaches farther than `depth` to both sides of the other's plane. A pair that doesn't only
// touches.
MG_HD bool straddle_each_other(const Facet& one, const Facet& other, double depth) {
  const auto straddles = [&](Vec3 heights) {
    return max_component(heights) > depth && min_component(heights) < -depth;
  };
  return straddles(heights_over(one, other)) && straddles(heights_over(other, one));
}

// Whether they straddle each other along a stretch that is longer than `depth`. Triangles that meet in a
// single point can straddle each other too.
MG_HD bool pass_through_each_other(const Facet& one, const Facet& other, double depth) {
  if (!straddle_each_other(one, other, depth)) return false;
  const Vec3 line = normalized(cross(normalized(one.scaled_normal()), normalized(other.scaled_normal())));
  const auto stretch_in = [&](const Facet& plane, const Facet& facet) {
    const Vec3 heights = heights_over(plane, facet);
    const Vec3 places = Axes{facet.a - one.a, facet.b - one.a, facet.c - one.a}(line);
    Range stretch;
    for (int from = 0; from < 3; ++from) {
      const int to = from == 2 ? 0 : from + 1;
      if ((heights[from] > 0) == (heights[to] > 0)) continue;
      stretch.add(places[from] +
                  (places[to] - places[from]) * (heights[from] / (heights[from] - heights[to])));
    }
    return stretch;
  };
  const Range first = stretch_in(other, one);
  const Range second = stretch_in(one, other);
  return lesser(first.max, second.max) - greater(first.min, second.min) > depth;
}

// For triangles that intersect: the middle of their intersection, up to rounding.
inline Vec3 intersection_point(const Facet& one, const Facet& other) {
  const Vec3 origin = one.a;
  const auto moved = [&](const Facet& facet) {
    return Facet{facet.a - origin, facet.b - origin, facet.c - origin};
  };
  const double tolerance = 1e-20 * greater(one.squared_longest_edge(), other.squared_longest_edge());
  Vec3 sum{};
  double count = 0;
  double least = kInfinity;
  // The corners of what they share are their own, or lie where an edge passes the other's plane or border.
  const auto try_edges = [&](const Facet& edges, const Facet& facet) {
    const auto consider = [&](Vec3 point) {
      const double miss = greater(tolerance, PreparedTriangle(facet).squared_distance(point));
      if (miss > least) return;
      sum = miss < least ? point : sum + point;
      count = miss < least ? 1 : count + 1;
      least = miss;
    };
    for (uint32_t side = 0; side < 3; ++side) {
      const Facet edge = rotated_to(edges, side);
      const auto consider_passing = [&](Vec3 on_plane, Vec3 normal) {
        const double share = dot(on_plane - edge.a, normal) / dot(edge.b - edge.a, normal);
        if (share >= 0 && share <= 1) consider(edge.a + (edge.b - edge.a) * share);
      };
      const Vec3 normal = normalized(facet.scaled_normal());
      consider(edge.a);
      consider_passing(facet.a, normal);
      for (uint32_t own = 0; own < 3; ++own) {
        const Facet border = rotated_to(facet, own);
        consider_passing(border.a, cross(normal, border.b - border.a));
      }
    }
  };
  try_edges(moved(one), moved(other));
  try_edges(moved(other), moved(one));
  return origin + sum / count;
}

}  // namespace meshgauge
