// Tries boxes that lie on the hull's largest faces and in directions all round, each turned about that axis
// by rotating calipers (Toussaint, 1983). The least box may touch only edges (O'Rourke, 1985), so it also
// tries rolling one over the longest of those. The best is then turned about its other axes while that helps.
#include "algorithms/solid/hull/min_volume_obb.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/geometry/principal_axes.h"

namespace meshgauge {
namespace {

// Those within the polygon of the extremes in eight directions need no sorting (Akl and Toussaint, 1978).
void drop_inner(std::vector<Vec2>& points) {
  constexpr std::array<Vec2, 8> kAround{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  std::vector<Vec2> corners;
  for (const Vec2 way : kAround) {
    const Vec2 extreme =
        std::ranges::max(points, {}, [&](Vec2 point) { return point.x * way.x + point.y * way.y; });
    if (corners.empty() || extreme != corners.back()) corners.push_back(extreme);
  }
  if (corners.back() != corners.front()) corners.push_back(corners.front());
  if (corners.size() < 4) return;
  std::erase_if(points, [&](Vec2 point) {
    double least = kInfinity;
    for (size_t side = 1; side < corners.size(); ++side) {
      least = lesser(least, orient2d_inexact(corners[side - 1], corners[side], point));
    }
    return least > 0;
  });
}

// Anticlockwise, by Andrew's monotone chain.
std::vector<Vec2> outline_of(std::vector<Vec2> points) {
  drop_inner(points);
  std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.y); });
  std::vector<Vec2> outline;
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

// The direction of a side of the least rectangle around it.
Vec2 best_direction(const std::vector<Vec2>& outline) {
  const size_t size = outline.size();
  Vec2 best{1, 0};
  double least = kInfinity;
  std::array<size_t, 3> calipers{};  // The farthest ahead, across and behind.
  for (size_t edge = 0; edge < size; ++edge) {
    const Vec2 step = outline[(edge + 1) % size] - outline[edge];
    const Vec3 ahead = normalized({step.x, step.y, 0});
    const std::array<Vec3, 3> directions{ahead, Vec3{-ahead.y, ahead.x, 0}, ahead * -1};
    std::array<double, 3> reaches{};
    for (size_t which = 0; which < 3; ++which) {
      const auto reach = [&](size_t corner) {
        const Vec2 offset = outline[corner % size] - outline[edge];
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

struct Candidate {
  Axes axes;
  Box box;  // Along those.

  Candidate(const Axes& along, std::span<const Vec3> points) : axes(along) {
    for (const Vec3 point : points) box.add(axes(point));
  }

  // A margin lets the area decide between flat boxes.
  double cost(double margin) const {
    const Vec3 size = box.grown(margin).size();
    return size.x * size.y * size.z;
  }
};

Candidate best_about(Vec3 axis, std::span<const Vec3> points) {
  const Axes any = Axes::with_z(normalized(axis));
  std::vector<Vec2> seen(points.size());
  std::ranges::transform(points, seen.begin(),
                         [&](Vec3 point) { return Vec2{dot(point, any.x), dot(point, any.y)}; });
  const Vec2 side = best_direction(outline_of(std::move(seen)));
  const Vec3 first = any.combined({side.x, side.y, 0});
  return {{first, cross(any.z, first), any.z}, points};
}

// The longest first. Equal ones keep their order.
std::vector<Vec3> longest_of(std::span<const Vec3> vectors, size_t count) {
  std::vector<std::pair<double, size_t>> order(lesser(count, vectors.size()));
  const auto key_of = [&](size_t place) { return std::pair(-squared_length(vectors[place]), place); };
  std::ranges::partial_sort_copy(std::views::iota(size_t{0}, vectors.size()) | std::views::transform(key_of),
                                 order);
  std::vector<Vec3> longest;
  longest.reserve(order.size());
  for (const auto& [key, place] : order) longest.push_back(vectors[place]);
  return longest;
}

std::vector<Vec3> axes_to_try(const ConvexHull& hull) {
  constexpr size_t kFaces = 48;
  constexpr size_t kFacesLookedAt = 16384;
  std::vector<Vec3> axes;
  if (hull.facets.empty()) return {perpendicular_to(hull.points.back() - hull.points.front())};
  std::vector<Vec3> normals(hull.facets.size());
  std::ranges::transform(hull.facets, normals.begin(), &Facet::scaled_normal);
  for (const Vec3 normal : longest_of(normals, kFacesLookedAt)) {
    const auto is_parallel = [&](Vec3 axis) { return length(cross(axis, normalized(normal))) < 1e-4; };
    if (axes.size() == kFaces) break;
    if (!is_zero(normal) && std::ranges::none_of(axes, is_parallel)) {
      axes.push_back(normalized(normal));
    }
  }
  if (hull.is_flat) return {axes[0]};
  const Axes frame = Axes::with_z(axes[0]);
  for (const double x : {-1, 0, 1}) {
    for (const double y : {-1, 0, 1})
      axes.insert(axes.end(), {frame.combined({x, y, 1}), frame.combined({1, x, y / 2})});
  }
  return axes;
}

std::vector<Vec3> longest_edges(const ConvexHull& hull) {
  constexpr size_t kEdges = 6;
  std::vector<Vec3> all;
  for (const auto& [a, b, c] : hull.facets) all.insert(all.end(), {b - a, c - b, a - c});
  std::vector<Vec3> edges;
  for (const Vec3 along : longest_of(all, 16 * kEdges)) {
    const Vec3 edge = normalized(along);
    if (edges.size() < kEdges &&
        std::ranges::none_of(edges, [&](Vec3 other) { return length(cross(other, edge)) < 0.1; }))
      edges.push_back(edge);
  }
  return edges;
}

// Of the boxes that have a side parallel to the edge. Only one that comes near `to_beat` is refined.
Candidate best_along(Vec3 edge, std::span<const Vec3> points, double to_beat) {
  constexpr int kSteps = 8;
  constexpr int kHalvings = 24;
  const Axes frame = Axes::with_z(edge);
  // This runs through half a turn from -1 to 1, and needs no sine.
  const auto at = [&](double place) {
    return best_about(frame.combined({1 - place * place, 2 * place, 0}), points);
  };
  double centre = 1;
  Candidate best = at(centre);
  const auto consider = [&](double place) {
    if (const Candidate other = at(place); other.cost(0) < best.cost(0))
      std::tie(best, centre) = std::pair(other, place);
  };
  for (int step = 1; step < kSteps; ++step) consider(2.0 * step / kSteps - 1);
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double reach = std::ldexp(1.0 / kSteps, -halving);
    if (best.cost(0) >= to_beat * (1 + 2 * reach)) break;
    for (const double place : {centre - reach, centre + reach}) consider(place);
  }
  return best;
}

BoundingObb in_order(const Candidate& found, Vec3 origin) {
  const Vec3 size = found.box.size();
  std::array<std::pair<double, Vec3>, 3> sides{
      {{size.x, found.axes.x}, {size.y, found.axes.y}, {size.z, found.axes.z}}};
  std::ranges::stable_sort(sides, std::greater(), &std::pair<double, Vec3>::first);
  return {{sides[0].first, sides[1].first, sides[2].first},
          origin + found.axes.combined(found.box.center()),
          right_handed(sides[0].second, sides[1].second)};
}

}  // namespace

BoundingObb min_volume_obb(const ConvexHull& hull) {
  // So many points are enough to choose an axis by.
  constexpr size_t kFewPoints = 1024;
  constexpr int kMaxTurns = 12;
  const Vec3 origin = hull.points[0];
  std::vector<Vec3> points(hull.points.size());
  std::ranges::transform(hull.points, points.begin(), [&](Vec3 point) { return point - origin; });
  const Candidate aabb(Axes(), points);
  if (points.size() == 1) return in_order(aabb, origin);

  std::vector<Vec3> few;
  for (size_t point = 0; point < points.size(); point += divide_up(points.size(), kFewPoints))
    few.push_back(points[point]);
  const double margin = 1e-9 * aabb.box.diagonal();
  const auto beats = [&](const Candidate& one, const Candidate& other) {
    return one.cost(margin) < (1 - 1e-12) * other.cost(margin);
  };
  Candidate best(Axes(), few);
  for (const Vec3 axis : axes_to_try(hull)) best = std::min(best, best_about(axis, few), beats);
  for (const Vec3 edge : hull.is_flat ? std::vector<Vec3>() : longest_edges(hull)) {
    const Candidate rolled = best_along(edge, few, best.cost(0));
    if (rolled.cost(margin) < (1 - 1e-6) * best.cost(margin)) best = rolled;
  }
  best = best_about(best.axes.z, points);
  for (int turn = 0; turn < kMaxTurns; ++turn) {
    const Candidate turned =
        std::min(best_about(best.axes.x, points), best_about(best.axes.y, points), beats);
    if (!beats(turned, best)) break;
    best = turned;
  }
  BoundingObb box = in_order(beats(best, aabb) ? best : aabb, origin);
  if (hull.is_flat) box.size.z = 0;
  return box;
}

}  // namespace meshgauge
