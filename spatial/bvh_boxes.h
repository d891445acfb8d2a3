// The bounding volumes of the BVH. All coordinates must lie within the unit ball.
#pragma once

#include "exec/atomics.h"
#include "geometry/summary.h"
#include "geometry/triangle.h"

namespace meshgauge {

MG_HD double gap_to(double value, double low, double high) {
  return value - lesser(greater(value, low), high);
}

// The points whose dot product with `axis` lies in `range`.
struct Slab {
  Vec3 axis;
  Range range;

  MG_HD bool misses(double middle, double radius) const {
    return middle + radius < range.min || middle - radius > range.max;
  }
};

// A box in half the memory, rounded outwards.
struct FloatBox {
  float min[3];
  float max[3];

  static MG_HD FloatBox around(const Box& box) {
    FloatBox rounded{};
    for (int axis = 0; axis < 3; ++axis) {
      rounded.min[axis] = static_cast<float>(box.min[axis] - fabs(box.min[axis]) * 0x1p-23 - 0x1p-100);
      rounded.max[axis] = static_cast<float>(box.max[axis] + fabs(box.max[axis]) * 0x1p-23 + 0x1p-100);
    }
    return rounded;
  }

  MG_HD void merge(const FloatBox& other) {
    for (int axis = 0; axis < 3; ++axis) {
      min[axis] = lesser(min[axis], other.min[axis]);
      max[axis] = greater(max[axis], other.max[axis]);
    }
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

// A box that is turned to fit a bundle of slivers, whose upright boxes would all overlap. Its sides are in
// fixed point, so that facets can widen it with integer atomics, in any order.
class OrientedBox {
 public:
  // Empty, with its axes along the longest edge of `guide`, across it, and along its normal.
  static MG_HD OrientedBox along(const Facet& guide) {
    const Facet facet = guide.longest_edge_first();
    const Vec3 lengthwise = normalized(facet.b - facet.a);
    Vec3 across = cross(normalized(facet.scaled_normal()), lengthwise);
    if (squared_length(across) < 0.25) {  // The normal is rounding noise, and any will do.
      across = cross(fabs(lengthwise.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, lengthwise);
    }
    OrientedBox box;
    box.axes_[0] = lengthwise;
    box.axes_[1] = normalized(across);
    box.axes_[2] = cross(box.axes_[0], box.axes_[1]);
    return box;
  }

  // Many items may call this at once.
  MG_HD void add(const Facet& facet) {
    for (int axis = 0; axis < 3; ++axis) {
      Range range;
      range.add(dot(facet.a, axes_[axis]));
      range.add(dot(facet.b, axes_[axis]));
      range.add(dot(facet.c, axes_[axis]));
      atomic_lower(lows_ + axis, rounded_down(range.min));
      atomic_lower(negated_highs_ + axis, rounded_down(-range.max));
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

 private:
  // The extra step is far more than the rounding of the axes and their products.
  static MG_HD uint32_t rounded_down(double value) { return static_cast<uint32_t>((value + 2) * 0x1p30) - 1; }
  MG_HD double low(int axis) const { return lows_[axis] * 0x1p-30 - 2; }
  MG_HD double high(int axis) const { return 2 - negated_highs_[axis] * 0x1p-30; }

  Vec3 axes_[3]{};
  uint32_t lows_[3]{kNone, kNone, kNone};
  uint32_t negated_highs_[3]{kNone, kNone, kNone};
};

}  // namespace meshgauge
