#pragma once

#include "core/geometry/vector.h"

namespace meshgauge {

// An axis-aligned box, empty until it is given a point.
struct Box {
  Vec3 min{kInfinity, kInfinity, kInfinity};
  Vec3 max{-kInfinity, -kInfinity, -kInfinity};

  MG_HD void merge(const Box& other) {
    min = {lesser(min.x, other.min.x), lesser(min.y, other.min.y), lesser(min.z, other.min.z)};
    max = {greater(max.x, other.max.x), greater(max.y, other.max.y), greater(max.z, other.max.z)};
  }
  MG_HD void add(Vec3 point) { merge({point, point}); }
  MG_HD bool empty() const { return min.x > max.x; }
  // Boxes that only touch do too.
  MG_HD bool overlaps(const Box& other) const {
    return min.x <= other.max.x && min.y <= other.max.y && min.z <= other.max.z && other.min.x <= max.x &&
           other.min.y <= max.y && other.min.z <= max.z;
  }
  MG_HD Box grown(double margin) const {
    return {min - Vec3{margin, margin, margin}, max + Vec3{margin, margin, margin}};
  }
  MG_HD Vec3 size() const { return max - min; }
  MG_HD Vec3 center() const { return (min + max) * 0.5; }
  MG_HD double diagonal() const { return length(size()); }
};

}  // namespace meshgauge
