#include "algorithms/collision/enclosing.h"

#include "core/geometry/floats.h"
#include "core/geometry/principal_axes.h"

namespace meshgauge {
namespace {

Vec3 mean_of(std::span<const Vec3> points) {
  Vec3 sum{};
  for (const Vec3 point : points) sum += point - points[0];
  return points[0] + sum / static_cast<double>(points.size());
}

BoundingObb box_along(const Axes& axes, std::span<const Vec3> points) {
  Box box;
  for (const Vec3 point : points) box.add(axes(point));
  return {box.size(), axes.combined(box.center()), axes};
}

ConvexHull scaled_about(Vec3 centre, double factor, std::vector<Vec3> points, bool rounds) {
  for (Vec3& point : points) {
    point = centre + (point - centre) * factor;
    if (rounds) point = rounded_to_floats(point);
  }
  return hull_around(points);
}

// It grows by enough that rounding takes nothing from it. Far from the origin floats are too coarse for that.
ConvexHull in_floats(ConvexHull hull) {
  if (std::ranges::all_of(hull.points, [](Vec3 point) { return rounded_to_floats(point) == point; }))
    return hull;
  const Vec3 centre = mean_of(hull.points);
  double inradius = kInfinity;
  for (const HalfSpace& space : half_spaces_of(hull)) inradius = lesser(inradius, -space.height_of(centre));
  double reach = 0;
  for (const Vec3 point : hull.points) reach = greater(reach, length(point));
  const double growth = 0x1p-23 * reach / inradius;
  const bool rounds = growth > 0 && growth < 0.005;
  return scaled_about(centre, 1 + (rounds ? growth : 1e-6), std::move(hull.points), rounds);
}

ConvexHull thickened(const ConvexHull& hull, double min_thickness) {
  const BoundingObb box = principal_box(hull.points);
  const std::array axes{box.axes.x, box.axes.y, box.axes.z};
  std::vector<Vec3> points = hull.points;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.size[axis] >= min_thickness) continue;
    const Vec3 half = axes.at(axis) * (min_thickness / 2);
    for (size_t point = 0, count = points.size(); point < count; ++point) {
      points.push_back(points[point] + half);
      points[point] = points[point] - half;
    }
  }
  return points.size() == hull.points.size() ? hull : hull_around(points);
}

// Cuts the vertex that stands out most off a box, again and again, with the hull's own planes. So large flat
// faces stay where they are, and a robot's feet on the ground.
std::vector<Vec3> carved_around(const ConvexHull& hull, uint32_t max_vertices) {
  struct Excess {
    double height = -kInfinity;
    size_t plane = kNone;
  };
  std::vector<HalfSpace> planes;
  for (const Facet& facet : hull.facets) {
    const Vec3 normal = normalized(facet.scaled_normal());
    planes.push_back({normal, dot(normal, facet.a)});
  }
  const BoundingObb upright = box_along({}, hull.points);
  const BoundingObb turned = principal_box(hull.points);
  SimplePolytope polytope(turned.volume() < 0.9 * upright.volume() ? turned : upright);
  const double rounding = 1e-9 * length(upright.size);
  std::vector<Excess> excesses;  // By a vertex's number.
  const auto excess_of = [&](const SimplePolytope::Vertex& vertex) -> const Excess& {
    if (vertex.number >= excesses.size()) excesses.resize(vertex.number + 1);
    Excess& excess = excesses[vertex.number];
    if (excess.plane != kNone && planes[excess.plane].height_of(vertex.position) == excess.height)
      return excess;
    excess = {};
    for (size_t plane = 0; plane < planes.size(); ++plane) {
      if (const double height = planes[plane].height_of(vertex.position); height > excess.height)
        excess = {height, plane};
    }
    return excess;
  };
  for (uint32_t step = 0; step < 2 * max_vertices; ++step) {
    Excess worst;
    for (const SimplePolytope::Vertex& vertex : polytope.vertices()) {
      if (const Excess& excess = excess_of(vertex); excess.height > worst.height) worst = excess;
    }
    if (worst.height <= rounding) break;
    HalfSpace& plane = planes[worst.plane] = supporting(planes[worst.plane].normal, hull.points);
    SimplePolytope cut = polytope.within(plane);
    if (cut.vertices().size() > max_vertices) break;
    polytope = std::move(cut);
  }
  return polytope.positions();
}

// Lloyd's relaxation: each moves to the mean of the points that are nearest to it.
void even_out(std::vector<Vec3>& chosen, std::span<const Vec3> points) {
  constexpr int kRounds = 8;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<std::vector<Vec3>> cells(chosen.size());
    for (const Vec3 point : points) {
      const auto nearest =
          std::ranges::min_element(chosen, {}, [&](Vec3 each) { return squared_length(each - point); });
      cells[nearest - chosen.begin()].push_back(point);
    }
    for (size_t cell = 0; cell < cells.size(); ++cell) {
      if (!cells[cell].empty()) chosen[cell] = mean_of(cells[cell]);
    }
  }
}

// Points that are spread over it, moved out until they hold it. That gives twice the faces, which suits a
// round shape.
std::optional<ConvexHull> inflated_around(const ConvexHull& hull, uint32_t max_vertices,
                                          double volume_to_beat) {
  std::vector<Vec3> chosen;
  for (const uint32_t number : spread_among(hull.points, {}, max_vertices))
    chosen.push_back(hull.points[number]);
  even_out(chosen, hull.points);
  const ConvexHull inner = hull_around(chosen);
  if (inner.is_flat) return std::nullopt;
  const Vec3 centre = mean_of(inner.points);
  double factor = 1;
  for (const HalfSpace& space : half_spaces_of(inner)) {
    factor =
        greater(factor, supporting(space.normal, hull.points).height_of(centre) / space.height_of(centre));
    if (factor >= 1.2 || factor * factor * factor * inner.volume() >= volume_to_beat) return std::nullopt;
  }
  return scaled_about(centre, factor, inner.points, false);
}

}  // namespace

BoundingObb principal_box(std::span<const Vec3> points) {
  const Vec3 mean = mean_of(points);
  Matrix spread{};
  for (const Vec3 point : points) {
    for (int row = 0; row < 3; ++row) spread.at(row) += (point - mean) * (point - mean)[row];
  }
  return box_along(PrincipalAxes::of(spread).axes, points);
}

std::vector<uint32_t> spread_among(std::span<const Vec3> points, std::span<const double> weights,
                                   size_t count) {
  std::vector<uint32_t> chosen{0};
  std::vector<double> gaps(points.size(), kInfinity);
  while (chosen.size() < count) {
    const Vec3 last = points[chosen.back()];
    uint32_t next = 0;
    double widest = 0;
    for (uint32_t point = 0; point < points.size(); ++point) {
      gaps[point] =
          lesser(gaps[point], squared_length(points[point] - last) * (weights.empty() ? 1 : weights[point]));
      if (gaps[point] > widest) std::tie(widest, next) = std::pair(gaps[point], point);
    }
    if (widest == 0) break;
    chosen.push_back(next);
  }
  return chosen;
}

ConvexHull enclosing_polytope(const ConvexHull& hull, uint32_t max_vertices, double min_thickness) {
  ConvexHull body = thickened(hull, min_thickness);
  if (body.points.size() <= max_vertices) return in_floats(std::move(body));
  ConvexHull carved = hull_around(carved_around(body, max_vertices));
  constexpr double kLoose = 1.1;
  std::optional<ConvexHull> inflated = carved.volume() > kLoose * body.volume()
                                           ? inflated_around(body, max_vertices, 1.1 * carved.volume())
                                           : std::nullopt;
  return in_floats(std::move(inflated).value_or(std::move(carved)));
}

ConvexHull enclosing_box(const ConvexHull& hull, double min_thickness) {
  return in_floats(hull_around(SimplePolytope(min_volume_obb(thickened(hull, min_thickness))).positions()));
}

}  // namespace meshgauge
