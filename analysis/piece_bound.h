// Bounds how far one triangular piece of a surface strays from another surface.
//
// The distance to one triangle is convex, so over a polygon it is greatest at a corner. A piece that lies
// over several triangles is cut along their edges, and each part is held against the triangle under it. Any
// way of cutting gives a true bound; this one makes it tight even where the surfaces coincide.
#pragma once

#include "analysis/bvh.h"

namespace meshgauge {

// The farthest point found so far, and the work that it took.
struct Witness {
  double squared_distance = -1;
  Vec3 point{};
  uint64_t steps = 0;

  MG_HD void merge(const Witness& other) {
    steps += other.steps;
    if (other.squared_distance <= squared_distance) return;
    squared_distance = other.squared_distance;
    point = other.point;
  }

  MG_HD Nearest probe(const Bvh& surface, Vec3 from, double good_enough = 0, double reach = kInfinity) {
    const Nearest nearest = surface.nearest(from, steps, good_enough, reach);
    merge({nearest.squared_floor, from, 0});
    return nearest;
  }
};

class PieceBound {
 public:
  MG_HD PieceBound(const Bvh& surface, const Facet& piece, double threshold, Witness& witness)
      : surface_(surface), piece_(piece), squared_threshold_(threshold * threshold), witness_(witness) {}

  // The square of a distance that no point of the piece exceeds. It tries to get that within the threshold.
  MG_HD double squared_bound() {
    Polygon polygon{{{0, 0}, {1, 0}, {0, 1}}, 3};
    const Vec3 center = center_of(polygon);
    Nearest nearest =
        surface_.nearest(center, witness_.steps, kNearEnough * squared_threshold_, squared_threshold_);
    if (nearest.squared_distance >= squared_threshold_) nearest = witness_.probe(surface_, center);
    const double whole = farthest_corner(polygon, Target(surface_.facets[nearest.facet]), kInfinity);
    if (whole <= squared_threshold_ || nearest.squared_distance >= squared_threshold_) return whole;

    for (int parts = 0; parts < kMostParts && cover(polygon, nearest); ++parts) {
      if (depth_ == 0) return covered_;
      polygon = stack_[--depth_];
      nearest = surface_.nearest(center_of(polygon), witness_.steps, kNearEnough * squared_threshold_,
                                 squared_threshold_);
    }
    // What stood in the way may well be the farthest point yet.
    witness_.probe(surface_, center_of(polygon));
    return whole;
  }

 private:
  static constexpr int kMostCorners = 9;
  static constexpr int kMostParts = 40;
  static constexpr int kMostPending = 10;
  static constexpr double kNearEnough = 0.25;

  // Convex, in the piece's own coordinates.
  struct Polygon {
    Vec2 corners[kMostCorners];
    int size;

    MG_HD void add(Vec2 corner) {
      if (size < kMostCorners) corners[size] = corner;
      ++size;
    }
  };

  MG_HD Vec3 center_of(const Polygon& polygon) const {
    Vec2 sum{};
    for (int corner = 0; corner < polygon.size; ++corner) {
      sum = {sum.x + polygon.corners[corner].x, sum.y + polygon.corners[corner].y};
    }
    return piece_.at({sum.x / polygon.size, sum.y / polygon.size});
  }

  MG_HD double farthest_corner(const Polygon& polygon, const Target& target, double enough) const {
    double farthest = 0;
    for (int corner = 0; corner < polygon.size && farthest <= enough; ++corner) {
      farthest = greater(farthest, target.squared_distance(piece_.at(polygon.corners[corner])));
    }
    return farthest;
  }

  // Keeps the part where an affine function, given by its values at the piece's corners, is positive.
  MG_HD bool cut(Polygon& polygon, Vec3 values) {
    const auto value_at = [&](Vec2 p) {
      return values.x + (values.y - values.x) * p.x + (values.z - values.x) * p.y;
    };
    Polygon inner;
    Polygon& outer = stack_[depth_];
    inner.size = outer.size = 0;
    Vec2 from = polygon.corners[polygon.size - 1];
    double from_value = value_at(from);
    for (int corner = 0; corner < polygon.size; ++corner) {
      const Vec2 to = polygon.corners[corner];
      const double to_value = value_at(to);
      if ((from_value < 0) != (to_value < 0)) {
        const double share = from_value / (from_value - to_value);
        const Vec2 crossing{from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
        inner.add(crossing);
        outer.add(crossing);
      }
      (to_value < 0 ? outer : inner).add(to);
      from = to;
      from_value = to_value;
    }
    if (outer.size == 0) return true;
    if (inner.size == 0 || greater(inner.size, outer.size) > kMostCorners || ++depth_ == kMostPending) {
      return false;
    }
    polygon = inner;
    return true;
  }

  // Settles the part of the polygon that lies over the nearest triangle, and leaves the rest on the stack.
  MG_HD bool cover(Polygon& polygon, const Nearest& nearest) {
    if (nearest.squared_distance >= squared_threshold_) return false;
    const Facet& facet = surface_.facets[nearest.facet];
    const Target target(facet);
    double bound = farthest_corner(polygon, target, squared_threshold_);
    if (bound > squared_threshold_) {
      if (!target.has_plane()) return false;
      // Cutting a little outside the edges leaves no slivers. This moves no corner by over half of what is
      // spare.
      const double longest =
          greater(squared_length(facet.b - facet.a),
                  greater(squared_length(facet.c - facet.b), squared_length(facet.a - facet.c)));
      const double slack = 0.25 * sqrt((squared_threshold_ - nearest.squared_distance) / longest);
      const Vec3 a = target.weights(piece_.a);
      const Vec3 b = target.weights(piece_.b);
      const Vec3 c = target.weights(piece_.c);
      for (int edge = 0; edge < 3; ++edge) {
        if (!cut(polygon, {a[edge] + slack, b[edge] + slack, c[edge] + slack})) return false;
      }
      bound = farthest_corner(polygon, target, squared_threshold_);
    }
    covered_ = greater(covered_, bound);
    return bound <= squared_threshold_;
  }

  const Bvh& surface_;
  const Facet& piece_;

  double squared_threshold_;
  Witness& witness_;
  Polygon stack_[kMostPending];
  int depth_ = 0;
  double covered_ = 0;
};

}  // namespace meshgauge
