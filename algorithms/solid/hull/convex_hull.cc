#include "algorithms/solid/hull/convex_hull.h"

#include <algorithm>
#include <array>
#include <utility>

#include "algorithms/solid/hull/outside_points.h"
#include "algorithms/solid/hull/quickhull.h"
#include "core/geometry/distance.h"
#include "core/limits.h"

namespace meshgauge {
namespace {

constexpr size_t kHullItemsInTask = 16384;

// The first of equal ones.
template <class Distance>
Vec3 farthest_by(std::span<const Vec3> points, const Distance& distance, Workers& workers) {
  using Farthest = std::pair<double, Vec3>;
  const auto found = workers.map_ranges(points.size(), kHullItemsInTask, [&](size_t begin, size_t end) {
    Farthest best{-kInfinity, points[begin]};
    for (const Vec3 point : points.subspan(begin, end - begin)) {
      if (const double own = distance(point); own > best.first) best = {own, point};
    }
    return best;
  });
  return std::ranges::max(found, {}, &Farthest::first).second;
}

// The corners of the first tetrahedron come first.
PartialHull start_hull(const std::array<Vec3, 4>& start, std::span<const Vec3> points, size_t stride) {
  HostBuffer<Vec3> taken;
  taken.reserve(start.size() + divide_up(points.size(), stride));
  taken.append(start);
  for (size_t point = 0; point < points.size(); point += stride) taken.push_back(points[point]);
  const bool is_above = ExactPlane({start[0], start[1], start[2]}).orient3d(start[3]) > 0;
  return {std::move(taken), {0, is_above ? 2U : 1U, is_above ? 1U : 2U, 3}};
}

// Whether a vertex is ahead of all its neighbours along its normal. One inside a face or an edge never is.
bool is_hull_corner(const PartialHull& hull, uint32_t first_face, uint32_t vertex, double rounding) {
  Vec3 sum{};
  hull.for_each_around(first_face, vertex, [&](uint32_t face, uint32_t side) {
    const auto [a, b, c] = hull.faces[face].corners;
    const Facet facet{hull.points[a], hull.points[b], hull.points[c]};
    sum += normalized(facet.scaled_normal()) * facet.corner_degrees(side);
  });
  const Vec3 normal = normalized(sum);
  double lead = kInfinity;
  hull.for_each_around(first_face, vertex, [&](uint32_t face, uint32_t side) {
    lead = lesser(lead,
                  dot(hull.points[vertex] - hull.points[hull.faces[face].corners[(side + 1) % 3]], normal));
  });
  return lead > rounding;
}

// The vertex `helper` only served to give a flat hull a body.
ConvexHull without_helper(const PartialHull& built, uint32_t helper, double rounding, Workers& workers) {
  std::vector<uint32_t> face_at(built.points.size(), kNone);
  std::vector<uint32_t> faces;
  for (uint32_t face = 0; face < built.faces.size(); ++face) {
    if (!built.faces[face].is_alive) continue;
    const auto [a, b, c] = built.faces[face].corners;
    face_at[a] = face_at[b] = face_at[c] = face;
    if (a != helper && b != helper && c != helper) faces.push_back(face);
  }
  std::vector<uint32_t> vertices;
  for (uint32_t point = 0; point < face_at.size(); ++point) {
    if (face_at[point] != kNone && point != helper) vertices.push_back(point);
  }
  ConvexHull hull{std::vector<Vec3>(vertices.size()), std::vector<Facet>(faces.size()), helper != kNone};
  workers.run_ranges(faces.size(), kHullItemsInTask, [&](size_t begin, size_t end) {
    for (size_t number = begin; number < end; ++number) {
      const auto [a, b, c] = built.faces[faces[number]].corners;
      hull.facets[number] = {built.points[a], built.points[b], built.points[c]};
    }
  });
  std::atomic<uint64_t> corners = 0;
  workers.run_ranges(vertices.size(), kHullItemsInTask / 4, [&](size_t begin, size_t end) {
    uint64_t own = 0;
    for (size_t number = begin; number < end; ++number) {
      hull.points[number] = built.points[vertices[number]];
      own += is_hull_corner(built, face_at[vertices[number]], vertices[number], rounding) ? 1 : 0;
    }
    corners += own;
  });
  hull.corners = corners;
  return hull;
}

std::optional<PartialHull> build_hull(const std::array<Vec3, 4>& start, std::span<const Vec3> points,
                                      Workers& workers) {
  constexpr size_t kSample = 32768;
  const double budget = limits::search_steps(points.size()) / 2;
  const size_t stride = points.size() < 4 * kSample ? 1 : points.size() / kSample;
  PartialHull hull = start_hull(start, points, stride);
  if (stride > 1 && !(finish_hull(hull, budget, workers) && add_outside_points(hull, points, workers)))
    hull = start_hull(start, points, 1);
  if (!finish_hull(hull, budget, workers)) return std::nullopt;
  return hull;
}

}  // namespace

double ConvexHull::area() const {
  double sum = 0;
  for (const Facet& facet : facets) sum += facet.area();
  return is_flat ? 2 * sum : sum;
}

double ConvexHull::volume() const {
  double sum = 0;
  for (const Facet& facet : facets) sum += facet.scaled_volume(points[0]);
  return is_flat ? 0 : sum / 6;
}

std::optional<ConvexHull> convex_hull_of(std::span<const Vec3> points, Workers& workers) {
  const auto farthest = [&](const auto& distance) { return farthest_by(points, distance, workers); };
  const double rounding = 0x1p-50 * manhattan_length(farthest(manhattan_length));
  const Vec3 a = farthest([&](Vec3 point) { return squared_length(point - points[0]); });
  const Vec3 b = farthest([&](Vec3 point) { return squared_length(point - a); });
  if (a == b) return ConvexHull{.points = {a}, .corners = 1};

  const Vec3 along = normalized(b - a);
  const auto off_line = [&](Vec3 point) { return length(cross(point - a, along)); };
  const Vec3 c = farthest(off_line);
  if (off_line(c) <= 4 * rounding) return ConvexHull{.points = {a, b}, .corners = 2};

  const ExactPlane base({a, b, c});
  const Vec3 normal = normalized(base.facet().scaled_normal());
  const auto off_plane = [&](Vec3 point) { return fabs(dot(point - a, normal)); };
  Vec3 d = farthest(off_plane);
  const bool is_flat = off_plane(d) <= 4 * rounding || base.orient3d(d) == 0;
  if (is_flat) d = base.facet().center() + normal * length(b - a);
  const std::optional<PartialHull> built = build_hull({a, b, c, d}, points, workers);
  if (!built) return std::nullopt;
  return without_helper(*built, is_flat ? 3 : kNone, rounding, workers);
}

std::optional<ConvexHull> convex_hull_of(std::span<const Vec3> points) {
  Workers alone(1);
  return convex_hull_of(points, alone);
}

}  // namespace meshgauge
