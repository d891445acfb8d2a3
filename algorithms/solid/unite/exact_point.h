// Points with rational coordinates, and exact predicates on them. Each predicate is first tried on the
// nearest doubles.
#pragma once

#include <memory>

#include "algorithms/solid/unite/exact_real.h"
#include "core/geometry/predicates.h"

namespace meshgauge {

// The point is xyz / w, and w is positive.
struct Homogeneous {
  std::array<ExactReal, 3> xyz;
  ExactReal w;
};

class ExactPoint {
 public:
  ExactPoint() = default;
  explicit ExactPoint(Vec3 position) : rounded_(position) {}
  explicit ExactPoint(Homogeneous point);

  Vec3 rounded() const { return rounded_; }
  bool is_double() const { return exact_ == nullptr; }

  // It may be made in `room`.
  const Homogeneous& homogeneous(Homogeneous& room) const;

  bool operator==(const ExactPoint& other) const;

 private:
  Vec3 rounded_{};
  std::shared_ptr<const Homogeneous> exact_;
};

// The plane through three points that aren't collinear.
class RationalPlane {
 public:
  explicit RationalPlane(const Facet& facet);

  // As ExactPlane::orient3d().
  int side_of(const ExactPoint& point) const;

  // The points must lie on its two sides.
  ExactPoint crossing(const ExactPoint& from, const ExactPoint& to) const;

 private:
  ExactReal height_of(const Homogeneous& point) const;

  std::array<ExactReal, 3> normal_;
  ExactReal offset_;
};

// Seen from the positive end of the axis.
int orient2d(int axis, const ExactPoint& a, const ExactPoint& b, const ExactPoint& c);

ExactPoint centroid_of(const ExactPoint& a, const ExactPoint& b, const ExactPoint& c);

// Numbers distinct points from 0, as they come.
class PointSet {
 public:
  uint32_t add(const ExactPoint& point);
  std::vector<ExactPoint> take_points() { return std::move(points_); }

 private:
  uint32_t& slot_for(const ExactPoint& point);

  std::vector<ExactPoint> points_;
  std::vector<uint32_t> slots_;
};

}  // namespace meshgauge
