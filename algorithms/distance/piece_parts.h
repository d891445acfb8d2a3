// The convex parts that a triangular piece is cut into.
#pragma once

#include "core/geometry/distance.h"

namespace meshgauge {

// One part is current. What is cut off it waits on a stack.
class PieceParts {
 public:
  static constexpr int kMaxCorners = 9;

  MG_HD explicit PieceParts(const Facet& piece) : piece_(piece) {}

  MG_HD int size() const { return current_.size; }
  MG_HD Vec3 corner(int number) const { return piece_.at(current_.corners[number]); }

  MG_HD Vec3 center() const {
    Vec2 sum{};
    for (int number = 0; number < size(); ++number) {
      sum = {sum.x + current_.corners[number].x, sum.y + current_.corners[number].y};
    }
    return piece_.at({sum.x / size(), sum.y / size()});
  }

  // The greatest squared distance of a corner from `target`. It stops early once that is over `enough`.
  MG_HD double farthest_from(const PreparedTriangle& target, double enough) const {
    return farthest_corner(current_, target, enough);
  }

  // The same for the part that was cut off last.
  MG_HD double farthest_of_offcut_from(const PreparedTriangle& target, double enough) const {
    return farthest_corner(waiting_[waiting_count_ - 1], target, enough);
  }

  MG_HD int waiting() const { return waiting_count_; }
  MG_HD void drop_offcut() { --waiting_count_; }
  MG_HD void take_next() { current_ = waiting_[--waiting_count_]; }

  // Keeps what lies on the side of a plane that `inward` points to. False, with nothing changed, if that is
  // nothing or there is no room.
  MG_HD bool cut(Vec3 on_plane, Vec3 inward) {
    const Vec3 values{dot(piece_.a - on_plane, inward), dot(piece_.b - on_plane, inward),
                      dot(piece_.c - on_plane, inward)};
    const auto value_at = [&](Vec2 p) {
      return values.x + (values.y - values.x) * p.x + (values.z - values.x) * p.y;
    };
    Polygon inner;
    Polygon& outer = waiting_[waiting_count_];
    inner.size = outer.size = 0;
    Vec2 from = current_.corners[size() - 1];
    double from_value = value_at(from);
    for (int number = 0; number < size(); ++number) {
      const Vec2 to = current_.corners[number];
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
    if (inner.size == 0 || greater(inner.size, outer.size) > kMaxCorners || waiting_count_ == kMaxWaiting) {
      return false;
    }
    ++waiting_count_;
    current_ = inner;
    return true;
  }

 private:
  static constexpr int kMaxWaiting = 12;

  // In the piece's own coordinates.
  struct Polygon {
    Vec2 corners[kMaxCorners];
    int size;

    MG_HD void add(Vec2 corner) {
      if (size < kMaxCorners) corners[size] = corner;
      ++size;
    }
  };

  MG_HD double farthest_corner(const Polygon& polygon, const PreparedTriangle& target, double enough) const {
    double farthest = 0;
    for (int number = 0; number < polygon.size && farthest <= enough; ++number) {
      farthest = greater(farthest, target.squared_distance(piece_.at(polygon.corners[number])));
    }
    return farthest;
  }

  const Facet& piece_;
  Polygon current_{{{0, 0}, {1, 0}, {0, 1}}, 3};
  Polygon waiting_[kMaxWaiting + 1];
  int waiting_count_ = 0;
};

}  // namespace meshgauge
