#pragma once

#include "core/geometry/triangle.h"

namespace meshgauge {

// From the segment's nearest point.
MG_HD Vec3 offset_from_segment(Vec3 point, Vec3 from, Vec3 to) {
  const Vec3 along = to - from;
  const double reach = dot(point - from, along);
  if (reach <= 0) return point - from;
  const double full = squared_length(along);
  return reach >= full ? point - to : point - from - along * (reach / full);
}

MG_HD double squared_distance_to_segment(Vec3 point, Vec3 from, Vec3 to) {
  return squared_length(offset_from_segment(point, from, to));
}

// A triangle, prepared for many distances from it.
class PreparedTriangle {
 public:
  PreparedTriangle() = default;  // To be assigned to.

  MG_HD explicit PreparedTriangle(const Facet& facet) : facet_(facet), to_b_(), to_c_() {
    const Vec3 normal = facet.scaled_normal();
    const double size = squared_length(normal);
    const Vec3 ab = facet.b - facet.a;
    const Vec3 ac = facet.c - facet.a;
    const double scale = squared_length(ab) * squared_length(ac);
    has_plane_ = size > 1e-28 * scale && size > 1e-290;
    is_thin_ = size < 1e-3 * scale;
    is_sliver_ = size < 1e-8 * scale;
    if (!has_plane_) return;
    const Vec3 reciprocal = normal * (1 / size);
    to_b_ = cross(ac, reciprocal);
    to_c_ = cross(reciprocal, ab);
  }

  MG_HD const Facet& facet() const { return facet_; }
  MG_HD bool has_plane() const { return has_plane_; }

  // The barycentric coordinates of the point's projection. Needs a plane.
  MG_HD Vec3 weights(Vec3 point) const {
    double b = dot(point - facet_.a, to_b_);
    double c = dot(point - facet_.a, to_c_);
    if (is_thin_) {  // Its thinness magnifies their rounding, which a second step takes out.
      const Vec3 rest = point - facet_.at({b, c});
      b += dot(rest, to_b_);
      c += dot(rest, to_c_);
    }
    return {1 - b - c, b, c};
  }

  MG_HD double squared_distance(Vec3 point) const {
    double best = kInfinity;
    for_each_candidate(point, [&](Vec3 offset) { best = lesser(best, squared_length(offset)); });
    return best;
  }

  MG_HD Vec3 nearest_to(Vec3 point) const {
    Vec3 best{kInfinity, 0, 0};
    for_each_candidate(point, [&](Vec3 offset) {
      if (squared_length(offset) < squared_length(best)) best = offset;
    });
    return point - best;
  }

 private:
  // Calls visit(offset) for the ways to the point from those places that may be nearest. Each is a point of
  // the triangle, so rounding in the weights never makes it seem nearer.
  template <class Visit>
  MG_HD void for_each_candidate(Vec3 point, const Visit& visit) const {
    const auto& [a, b, c] = facet_;
    const Vec3 w = weights(point);
    if (has_plane_ && w.x >= 0 && w.y >= 0 && w.z >= 0) visit(point - a - (b - a) * w.y - (c - a) * w.z);
    const bool try_all = is_sliver_ || !has_plane_;
    if (try_all || w.x < 0) visit(offset_from_segment(point, b, c));
    if (try_all || w.y < 0) visit(offset_from_segment(point, c, a));
    if (try_all || w.z < 0) visit(offset_from_segment(point, a, b));
  }

  Facet facet_;
  Vec3 to_b_;
  Vec3 to_c_;
  bool has_plane_;
  bool is_thin_;
  bool is_sliver_;
};

// Of a point of the facet. Where that has no plane, its nearest corner counts alone.
MG_HD Vec3 barycentrics_of(const Facet& facet, Vec3 point) {
  const PreparedTriangle triangle(facet);
  if (triangle.has_plane()) return triangle.weights(point);
  const Vec3 squares{squared_length(point - facet.a), squared_length(point - facet.b),
                     squared_length(point - facet.c)};
  if (squares.x == min_component(squares)) return {1, 0, 0};
  return squares.y <= squares.z ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
}

}  // namespace meshgauge
