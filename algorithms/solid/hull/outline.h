// The convex hull of points in a plane, and the least rectangle around it.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <tuple>
#include <vector>

#include "core/geometry/predicates.h"

namespace meshgauge {

// The polygon of the points that are extreme in eight directions. Some of its corners may be the same.
class InnerOctagon {
 public:
  explicit InnerOctagon(std::span<const Vec2> points) {
    std::array<double, kCorners> reaches{};
    reaches.fill(-kInfinity);
    for (const Vec2 point : points) {
      const auto [x, y] = point;
      const std::array<double, kCorners> own{x, x + y, y, y - x, -x, -x - y, -y, x - y};
#pragma GCC unroll 8
      for (size_t way = 0; way < kCorners; ++way) {
        if (own[way] > reaches[way]) std::tie(reaches[way], corners_[way]) = std::pair(own[way], point);
      }
    }
  }

  double area() const {
    double twice = 0;
    for (size_t corner = 2; corner < kCorners; ++corner)
      twice += orient2d_inexact(corners_[0], corners_[corner - 1], corners_[corner]);
    return twice / 2;
  }

  // Those within it need no sorting (Akl and Toussaint, 1978).
  void drop_inner(std::vector<Vec2>& points) const {
    std::vector<std::pair<Vec2, Vec2>> sides;
    sides.reserve(kCorners);
    for (size_t corner = 0; corner < kCorners; ++corner) {
      if (const Vec2 next = corners_[(corner + 1) % kCorners]; next != corners_[corner])
        sides.emplace_back(corners_[corner], next);
    }
    if (sides.size() < 3) return;
    size_t kept = 0;
    for (const Vec2 point : points) {
      double least = kInfinity;
      for (const auto& [from, to] : sides) least = lesser(least, orient2d_inexact(from, to, point));
      points[kept] = point;
      kept += least > 0 ? 0 : 1;
    }
    points.resize(kept);
  }

 private:
  static constexpr size_t kCorners = 8;
  std::array<Vec2, kCorners> corners_{};
};

// Anticlockwise, by Andrew's monotone chain.
inline std::vector<Vec2> convex_outline_of(std::vector<Vec2> points, const InnerOctagon& inner) {
  inner.drop_inner(points);
  std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.y); });
  std::vector<Vec2> outline;
  outline.reserve(points.size() + 1);
  for (int chain = 0; chain < 2; ++chain) {
    const size_t start = outline.size();
    for (const Vec2 point : points) {
      while (outline.size() >= start + 2 &&
             orient2d_inexact(outline[outline.size() - 2], outline.back(), point) <= 0) {
        outline.pop_back();
      }
      outline.push_back(point);
    }
    outline.pop_back();
    std::ranges::reverse(points);
  }
  return outline;
}

inline std::vector<Vec2> convex_outline_of(std::vector<Vec2> points) {
  const InnerOctagon inner(points);
  return convex_outline_of(std::move(points), inner);
}

// The direction of a side of the least rectangle around it.
inline Vec2 side_of_least_rectangle(const std::vector<Vec2>& outline) {
  const size_t size = outline.size();
  const auto at = [&](size_t corner) { return outline[corner < size ? corner : corner - size]; };
  Vec2 best{1, 0};
  double least = kInfinity;
  std::array<size_t, 3> calipers{};  // The farthest ahead, across and behind.
  for (size_t edge = 0; edge < size; ++edge) {
    const Vec2 step = at(edge + 1) - outline[edge];
    const Vec3 ahead = normalized({step.x, step.y, 0});
    const std::array<Vec3, 3> directions{ahead, Vec3{-ahead.y, ahead.x, 0}, ahead * -1};
    std::array<double, 3> reaches{};
    for (size_t which = 0; which < 3; ++which) {
      const auto reach = [&](size_t corner) {
        const Vec2 offset = at(corner) - outline[edge];
        return dot({offset.x, offset.y, 0}, directions.at(which));
      };
      size_t& corner = calipers.at(which);
      corner = std::max(corner, which == 0 ? edge + 1 : calipers.at(which - 1));
      while (corner < edge + size && reach(corner + 1) >= reach(corner)) ++corner;
      reaches.at(which) = reach(corner);
    }
    if (const double area = (reaches[0] + reaches[2]) * reaches[1]; area < least && !is_zero(ahead)) {
      least = area;
      best = {ahead.x, ahead.y};
    }
  }
  return best;
}

}  // namespace meshgauge
