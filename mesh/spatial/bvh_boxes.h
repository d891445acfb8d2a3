// The bounding volumes of the BVH. All coordinates must lie within the unit ball.
#pragma once

#include "core/exec/atomics.h"
#include "core/geometry/summary.h"
#include "core/geometry/triangle.h"

namespace meshgauge {

MG_HD double gap_to(double value, double low, double high) { return value - clamped(value, low, high); }

// The points whose dot product with `axis` lies in `range`.
struct Slab {
  Vec3 axis;
  Range range;

  static MG_HD Slab around(const Facet& facet, Vec3 axis) {
    Slab slab{axis};
    slab.range.add(dot(facet.a, axis));
    slab.range.add(dot(facet.b, axis));
    slab.range.add(dot(facet.c, axis));
    return slab;
  }

  MG_HD bool misses(double middle, double radius) const {
    return middle + radius < range.min || middle - radius > range.max;
  }
};

// A line, prepared for many boxes, which it widens by `margin`.
class PreparedLine {
 public:
  MG_HD PreparedLine(Vec3 origin, Vec3 direction, double margin)
      : for_min_(origin + Vec3{margin, margin, margin}), for_max_(origin - Vec3{margin, margin, margin}) {
    const auto inverse = [](double step) { return fabs(step) < 1e-200 ? 1e200 : 1 / step; };
    inverse_ = {inverse(direction.x), inverse(direction.y), inverse(direction.z)};
  }

  // The least of those multiples of its direction at which it is in the box. Infinite if there is none.
  MG_HD double entry_into(const Box& box, Range depths) const {
    const auto clip = [&](int axis) {
      const double low = (box.min[axis] - for_min_[axis]) * inverse_[axis];
      const double high = (box.max[axis] - for_max_[axis]) * inverse_[axis];
      depths = {greater(depths.min, lesser(low, high)), lesser(depths.max, greater(low, high))};
    };
    clip(0);
    clip(1);
    clip(2);
    return depths.min <= depths.max ? depths.min : kInfinity;
  }

  MG_HD bool meets(const Box& box, Range depths) const { return entry_into(box, depths) < kInfinity; }

 private:
  Vec3 for_min_;  // The origin, moved by the margin, which saves that step for each box.
  Vec3 for_max_;
  Vec3 inverse_;
};

// An axis-aligned bounding box (AABB) in single precision, rounded outwards.
struct FloatBox {
  float min[3];
  float max[3];

  static MG_HD FloatBox around(const Box& box) {
    const auto down = [](double side) { return static_cast<float>(side - fabs(side) * 0x1p-23 - 0x1p-100); };
    const auto up = [](double side) { return static_cast<float>(side + fabs(side) * 0x1p-23 + 0x1p-100); };
    return {{down(box.min.x), down(box.min.y), down(box.min.z)},
            {up(box.max.x), up(box.max.y), up(box.max.z)}};
  }

  MG_HD void merge(const FloatBox& other) {
    *this = {{lesser(min[0], other.min[0]), lesser(min[1], other.min[1]), lesser(min[2], other.min[2])},
             {greater(max[0], other.max[0]), greater(max[1], other.max[1]), greater(max[2], other.max[2])}};
  }

  MG_HD Box widened() const { return {vector_from(min), vector_from(max)}; }

  MG_HD double squared_distance(Vec3 point) const {
    return squared_length(
        {gap_to(point.x, min[0], max[0]), gap_to(point.y, min[1], max[1]), gap_to(point.z, min[2], max[2])});
  }

  MG_HD bool misses(const Slab& slab) const {
    const Box box = widened();
    const Vec3 reach{fabs(slab.axis.x), fabs(slab.axis.y), fabs(slab.axis.z)};
    return slab.misses(dot(box.center(), slab.axis), dot(box.size(), reach) / 2);
  }
};

// Along the longest edge, across it, and along the normal.
MG_HD Axes axes_along(const Facet& guide) {
  const Facet facet = guide.longest_edge_first();
  const Vec3 lengthwise = normalized(facet.b - facet.a);
  Vec3 across = cross(normalized(facet.scaled_normal()), lengthwise);
  if (squared_length(across) < 0.25) {  // The normal is rounding noise, and any will do.
    across = cross(fabs(lengthwise.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, lengthwise);
  }
  return {lengthwise, normalized(across), cross(lengthwise, normalized(across))};
}

// An oriented bounding box (OBB) for a bundle of slivers or a stack of facets, whose AABBs would all overlap.
// Its sides are in fixed point, so that facets can widen it with integer atomics, in any order.
class OrientedBox {
 public:
  // Empty.
  static MG_HD OrientedBox along(const Axes& axes) {
    OrientedBox box;
    box.axes_[0] = axes.x;
    box.axes_[1] = axes.y;
    box.axes_[2] = axes.z;
    return box;
  }

  MG_HD Axes axes() const { return {axes_[0], axes_[1], axes_[2]}; }

  // Along its axes.
  MG_HD Box sides() const { return {{low(0), low(1), low(2)}, {high(0), high(1), high(2)}}; }

  // Many items may call this at once.
  MG_HD void widen(const Box& sides) {
    for (int axis = 0; axis < 3; ++axis) {
      atomic_min(lows_ + axis, rounded_down(sides.min[axis]));
      atomic_min(negated_highs_ + axis, rounded_down(-sides.max[axis]));
    }
  }

  MG_HD double squared_distance(Vec3 point) const {
    const auto gap = [&](int axis) { return gap_to(dot(point, axes_[axis]), low(axis), high(axis)); };
    return squared_length({gap(0), gap(1), gap(2)});
  }

  MG_HD bool misses(const Slab& slab) const {
    double middle = 0;
    double radius = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double share = dot(axes_[axis], slab.axis) / 2;
      middle += share * (high(axis) + low(axis));
      radius += fabs(share) * (high(axis) - low(axis));
    }
    return slab.misses(middle, radius);
  }

  // Tries only its last axis, along which it is thinnest.
  MG_HD bool misses(const Facet& facet) const {
    return Slab::around(facet, axes_[2]).misses((high(2) + low(2)) / 2, (high(2) - low(2)) / 2);
  }

  MG_HD bool meets_line(Vec3 origin, Vec3 direction, Range depths) const {
    return PreparedLine(axes()(origin), axes()(direction), 0).meets(sides(), depths);
  }

 private:
  // The extra step is far more than the rounding of the axes and their products.
  static MG_HD uint32_t rounded_down(double value) { return static_cast<uint32_t>((value + 2) * 0x1p30) - 1; }
  MG_HD double low(int axis) const { return lows_[axis] * 0x1p-30 - 2; }
  MG_HD double high(int axis) const { return 2 - negated_highs_[axis] * 0x1p-30; }

  Vec3 axes_[3]{};
  uint32_t lows_[3]{kNone, kNone, kNone};
  uint32_t negated_highs_[3]{kNone, kNone, kNone};
};

// A facet with the thin sides of its own oriented box, prepared for many other boxes.
struct SlabbedFacet {
  Facet facet;
  Slab across;
  Slab along_normal;

  static MG_HD SlabbedFacet of(const Facet& facet) {
    const Axes axes = axes_along(facet);
    return {facet, Slab::around(facet, axes.y), Slab::around(facet, axes.z)};
  }

  MG_HD bool misses(const OrientedBox& box) const {
    return box.misses(facet) || box.misses(along_normal) || box.misses(across);
  }
};

}  // namespace meshgauge
