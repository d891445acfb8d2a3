#include "algorithms/solid/hull/resting_poses.h"

#include <algorithm>
#include <map>

#include "algorithms/solid/hull/min_volume_obb.h"
#include "core/geometry/box.h"
#include "core/geometry/random.h"
#include "core/geometry/transform.h"

namespace meshgauge {
namespace {

struct Packing {
  Axes axes;
  double scale = 0;
};

Packing packing_along(const Axes& axes, std::span<const Vec3> points, Vec3 space) {
  Box box;
  for (const Vec3 point : points) box.add(axes(point - points[0]));
  return {axes, largest_scale_within(space, box)};
}

// By up to about `reach` radians. Every other turn is about one of its own axes, which keeps a flat side
// flat.
Axes turned_at_random(const Axes& axes, double reach, uint64_t draw) {
  const auto share = [&](uint64_t part) { return reach * (random_fraction(part, draw) - 0.5); };
  const Vec3 axis = draw % 2 == 0 ? Vec3{share(0), share(1), share(2)}
                                  : std::array{axes.x, axes.y, axes.z}.at(draw / 2 % 3) * share(0);
  const Transform turn = Transform::from({}, axis, 1, {1, 1, 1});
  return {turn.direction(axes.x), turn.direction(axes.y), turn.direction(axes.z)};
}

}  // namespace

std::vector<Vec3> resting_directions(const ConvexHull& hull, size_t most) {
  struct Side {
    double area = 0;
    Vec3 largest{};  // The scaled normal of its largest facet.
  };
  // Single precision leaves the facets of one side a little apart.
  std::map<std::array<long, 3>, Side> sides;
  for (const Facet& facet : hull.facets) {
    const Vec3 normal = facet.scaled_normal();
    const Vec3 key = normalized(normal) * 200;
    Side& side = sides[{std::lround(key.x), std::lround(key.y), std::lround(key.z)}];
    side.area += length(normal);
    side.largest = std::max(side.largest, normal,
                            [](Vec3 one, Vec3 other) { return squared_length(one) < squared_length(other); });
  }
  std::vector<Side> ranked;
  ranked.reserve(sides.size());
  for (const auto& [key, side] : sides) ranked.push_back(side);
  std::ranges::stable_sort(ranked, std::greater(), &Side::area);
  std::vector<Vec3> directions;
  for (const Side& side : ranked) {
    const Vec3 up = Vec3{} - normalized(side.largest);
    // The many sides of a round shape would crowd out its flat ones.
    const bool is_new = std::ranges::none_of(directions, [&](Vec3 other) { return dot(other, up) > 0.98; });
    if (is_new && side.area > 0) directions.push_back(up);
    if (directions.size() == most) break;
  }
  return directions;
}

double largest_scale_within(Vec3 space, const Box& box) {
  std::array size{box.size().x, box.size().y, box.size().z};
  std::array room{space.x, space.y, space.z};
  std::ranges::sort(size);
  std::ranges::sort(room);
  return std::min({room[0] / size[0], room[1] / size[1], room[2] / size[2]});
}

// Climbs from the best of many turns. It steers by some of the points, and all of them decide.
double largest_scale_within(Vec3 space, const ConvexHull& hull) {
  constexpr size_t kFewPoints = 1024;
  constexpr uint64_t kStarts = 256;
  constexpr size_t kClimbs = 8;
  constexpr int kSteps = 400;
  const Axes own = min_volume_obb(hull).axes;
  double best =
      greater(packing_along({}, hull.points, space).scale, packing_along(own, hull.points, space).scale);
  if (best >= 1) return best;
  std::vector<Vec3> few;
  for (size_t point = 0; point < hull.points.size(); point += divide_up(hull.points.size(), kFewPoints))
    few.push_back(hull.points[point]);
  std::vector<Packing> starts{packing_along(own, few, space)};
  uint64_t draw = 0;
  while (draw < kStarts) starts.push_back(packing_along(turned_at_random(own, 2, draw++), few, space));
  std::ranges::stable_sort(starts, std::greater(), &Packing::scale);
  for (Packing packing : std::span(starts).first(kClimbs)) {
    double reach = 0.2;
    for (int step = 0; step < kSteps; ++step, reach *= 0.985) {
      const Packing other = packing_along(turned_at_random(packing.axes, reach, draw++), few, space);
      if (other.scale > packing.scale) packing = other;
    }
    best = greater(best, packing_along(packing.axes, hull.points, space).scale);
    if (best >= 1) break;
  }
  return best;
}

}  // namespace meshgauge
