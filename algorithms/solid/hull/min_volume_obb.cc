// Tries boxes that lie on the hull's largest faces and in directions all round, each turned about that axis
// by rotating calipers (Toussaint, 1983). The least box may touch only edges (O'Rourke, 1985), so it also
// tries rolling one over the longest of those. The best is then turned about its other axes while that helps.
#include "algorithms/solid/hull/min_volume_obb.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "algorithms/solid/hull/outline.h"
#include "core/geometry/principal_axes.h"
#include "core/geometry/summary.h"

namespace meshgauge {
namespace {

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

std::vector<Vec2> seen_along(const Axes& view, std::span<const Vec3> points) {
  std::vector<Vec2> seen(points.size());
  std::ranges::transform(points, seen.begin(),
                         [&](Vec3 point) { return Vec2{dot(point, view.x), dot(point, view.y)}; });
  return seen;
}

// Turned about z so that the least rectangle around the outline lies along x and y.
Axes turned_to_fit(const Axes& view, const std::vector<Vec2>& outline) {
  const Vec2 side = side_of_least_rectangle(outline);
  const Vec3 first = view.combined({side.x, side.y, 0});
  return {first, cross(view.z, first), view.z};
}

// Nothing if it is clear at a glance that its volume would be above `most`.
std::optional<Candidate> best_about(Vec3 axis, std::span<const Vec3> points, double most) {
  const Axes view = Axes::with_z(normalized(axis));
  std::vector<Vec2> seen = seen_along(view, points);
  const InnerOctagon inner(seen);
  Range heights;
  for (const Vec3 point : points) heights.add(dot(point, view.z));
  if ((heights.max - heights.min) * inner.area() > most * (1 + 1e-9)) return std::nullopt;
  return Candidate(turned_to_fit(view, convex_outline_of(std::move(seen), inner)), points);
}

constexpr size_t kObbItemsInTask = 16384;

// The same for any number of points.
Candidate best_about(Vec3 axis, std::span<const Vec3> points, Workers& workers) {
  const Axes view = Axes::with_z(normalized(axis));
  const auto outline_in = [&](size_t begin, size_t end) {
    return convex_outline_of(seen_along(view, points.subspan(begin, end - begin)));
  };
  const auto outline = convex_outline_of(workers.collect_ranges(points.size(), kObbItemsInTask, outline_in));
  Candidate best(turned_to_fit(view, outline), {});
  const auto box_of = [&](size_t begin, size_t end) {
    return Candidate(best.axes, points.subspan(begin, end - begin)).box;
  };
  for (const Box& box : workers.map_ranges(points.size(), kObbItemsInTask, box_of)) best.box.merge(box);
  return best;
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

// Of the vectors that list(facet, vectors) adds.
template <class List>
std::vector<Vec3> longest_of_facets(std::span<const Facet> facets, size_t count, Workers& workers,
                                    const List& list) {
  const auto longest_in = [&](size_t begin, size_t end) {
    std::vector<Vec3> vectors;
    for (const Facet& facet : facets.subspan(begin, end - begin)) list(facet, vectors);
    return longest_of(vectors, count);
  };
  return longest_of(workers.collect_ranges(facets.size(), kObbItemsInTask, longest_in), count);
}

// Of the largest faces, without parallel ones.
std::vector<Vec3> distinct_normals(const ConvexHull& hull, size_t most, size_t faces_looked_at,
                                   Workers& workers) {
  const auto list_normal = [](const Facet& facet, std::vector<Vec3>& all) {
    all.push_back(facet.scaled_normal());
  };
  std::vector<Vec3> axes;
  for (const Vec3 normal : longest_of_facets(hull.facets, faces_looked_at, workers, list_normal)) {
    const auto is_parallel = [&](Vec3 axis) { return length(cross(axis, normalized(normal))) < 1e-4; };
    if (axes.size() == most) break;
    if (!is_zero(normal) && std::ranges::none_of(axes, is_parallel)) axes.push_back(normalized(normal));
  }
  return axes;
}

std::vector<Vec3> axes_to_try(const ConvexHull& hull, Workers& workers) {
  constexpr size_t kFaces = 48;
  constexpr size_t kFacesLookedAt = 16384;
  constexpr size_t kUsuallyEnough = 2048;  // So few are far quicker to pick from a large hull.
  if (hull.facets.empty()) return {perpendicular_to(hull.points.back() - hull.points.front())};
  std::vector<Vec3> axes = distinct_normals(hull, kFaces, kUsuallyEnough, workers);
  if (axes.size() < kFaces && hull.facets.size() > kUsuallyEnough)
    axes = distinct_normals(hull, kFaces, kFacesLookedAt, workers);
  if (hull.is_flat) return {axes[0]};
  const Axes frame = Axes::with_z(axes[0]);
  for (const double x : {-1, 0, 1}) {
    for (const double y : {-1, 0, 1})
      axes.insert(axes.end(), {frame.combined({x, y, 1}), frame.combined({1, x, y / 2})});
  }
  return axes;
}

std::vector<Vec3> longest_edges(const ConvexHull& hull, Workers& workers) {
  constexpr size_t kEdges = 6;
  const auto list_edges = [](const Facet& facet, std::vector<Vec3>& all) {
    all.insert(all.end(), {facet.b - facet.a, facet.c - facet.b, facet.a - facet.c});
  };
  std::vector<Vec3> edges;
  for (const Vec3 along : longest_of_facets(hull.facets, 16 * kEdges, workers, list_edges)) {
    const Vec3 edge = normalized(along);
    if (edges.size() < kEdges &&
        std::ranges::none_of(edges, [&](Vec3 other) { return length(cross(other, edge)) < 0.1; }))
      edges.push_back(edge);
  }
  return edges;
}

// Of the boxes that have a side parallel to the edge. Only one that comes near `to_beat` is refined.
std::optional<Candidate> best_along(Vec3 edge, std::span<const Vec3> points, double to_beat) {
  constexpr int kSteps = 8;
  constexpr int kHalvings = 24;
  const Axes frame = Axes::with_z(edge);
  std::optional<Candidate> best;
  double least = to_beat * (1 + 2.0 / kSteps);
  double centre = 0;
  // This runs through half a turn from -1 to 1, and needs no sine.
  const auto consider = [&](double place) {
    const auto other = best_about(frame.combined({1 - place * place, 2 * place, 0}), points, least);
    if (other && other->cost(0) < least)
      std::tie(best, least, centre) = std::tuple(other, other->cost(0), place);
  };
  consider(1);
  for (int step = 1; step < kSteps; ++step) consider(2.0 * step / kSteps - 1);
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double reach = std::ldexp(1.0 / kSteps, -halving);
    if (least >= to_beat * (1 + 2 * reach)) break;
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

BoundingObb min_volume_obb(const ConvexHull& hull, Workers& workers) {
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
  for (const Vec3 axis : axes_to_try(hull, workers)) {
    if (const auto other = best_about(axis, few, best.cost(margin))) best = std::min(best, *other, beats);
  }
  for (const Vec3 edge : hull.is_flat ? std::vector<Vec3>() : longest_edges(hull, workers)) {
    const std::optional<Candidate> rolled = best_along(edge, few, best.cost(0));
    if (rolled && rolled->cost(margin) < (1 - 1e-6) * best.cost(margin)) best = *rolled;
  }
  best = best_about(best.axes.z, points, workers);
  for (int turn = 0; turn < kMaxTurns; ++turn) {
    const Candidate turned =
        std::min(best_about(best.axes.x, points, workers), best_about(best.axes.y, points, workers), beats);
    if (!beats(turned, best)) break;
    best = turned;
  }
  BoundingObb box = in_order(beats(best, aabb) ? best : aabb, origin);
  if (hull.is_flat) box.size.z = 0;
  return box;
}

BoundingObb min_volume_obb(const ConvexHull& hull) {
  Workers alone(1);
  return min_volume_obb(hull, alone);
}

}  // namespace meshgauge
