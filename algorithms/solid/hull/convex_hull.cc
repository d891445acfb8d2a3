// Quickhull (Barber, Dobkin and Huhdanpaa, 1996) on exact signs. So no facets need merging, which takes
// quadratic time on the flat, round faces of CAD parts.
#include "algorithms/solid/hull/convex_hull.h"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "core/geometry/distance.h"
#include "core/geometry/predicates.h"
#include "core/limits.h"

namespace meshgauge {
namespace {

class Quickhull {
 public:
  // The first facet of `start` faces away from its last point.
  Quickhull(std::vector<Vec3> points, std::array<uint32_t, 4> start)
      : points_(std::move(points)), next_outside_(points_.size()), cone_face_from_(points_.size()) {
    const auto [a, b, c, d] = start;
    faces_ = {{{a, b, c}, {1, 2, 3}}, {{b, a, d}, {0, 3, 2}}, {{c, b, d}, {0, 1, 3}}, {{a, c, d}, {0, 2, 1}}};
    take_as_cone({0, 1, 2, 3});
    for (uint32_t point = 0; point < points_.size(); ++point) hand_to_cone(point);
  }

  bool finish(double budget) {
    while (!waiting_.empty() || !regions_.empty()) {
      if (steps_ > budget) return false;
      const uint32_t number = next_face();
      const Face& face = faces_[number];
      if (face.is_alive && face.farthest != kNone) add(face.farthest, number);
    }
    return true;
  }

  std::vector<Triangle> triangles() const {
    std::vector<Triangle> alive;
    for (const Face& face : faces_) {
      if (face.is_alive) alive.push_back(face.corners);
    }
    return alive;
  }

  const std::vector<Vec3>& points() const { return points_; }

 private:
  struct Face {
    Triangle corners;
    std::array<uint32_t, 3> across;  // The face at the edge that leaves each corner.
    uint32_t first_outside = kNone;
    uint32_t farthest = kNone;
    double height = -kInfinity;
    bool is_alive = true;
  };

  // Growing evenly all round wastes the fewest faces. But a large hull is finished region by region, so that
  // the points in use stay in the cache.
  uint32_t next_face() {
    constexpr size_t kLarge = 8192;
    if (waiting_.empty()) {
      waiting_.push_back(regions_.back());
      regions_.pop_back();
    }
    const uint32_t number = waiting_.front();
    waiting_.pop_front();
    if (!has_regions_ && faces_.size() > kLarge) {
      has_regions_ = true;
      regions_.assign(waiting_.begin(), waiting_.end());
      waiting_.clear();
    }
    return number;
  }

  ExactPlane plane_of(uint32_t face) const {
    const auto [a, b, c] = faces_[face].corners;
    return ExactPlane({points_[a], points_[b], points_[c]});
  }

  void take_as_cone(const std::vector<uint32_t>& faces) {
    cone_.clear();
    for (const uint32_t face : faces) cone_.emplace_back(face, plane_of(face));
    waiting_.insert(waiting_.end(), faces.begin(), faces.end());
  }

  // A point that no new face sees is inside.
  void hand_to_cone(uint32_t point) {
    for (const auto& [number, plane] : cone_) {
      ++steps_;
      if (plane.orient3d(points_[point]) <= 0) continue;
      Face& face = faces_[number];
      next_outside_[point] = std::exchange(face.first_outside, point);
      if (const double height = plane.height_of(points_[point]); height > face.height) {
        face.height = height;
        face.farthest = point;
      }
      return;
    }
  }

  void remove_faces_that_see(uint32_t eye, uint32_t first) {
    removed_ = {first};
    faces_[first].is_alive = false;
    for (size_t next = 0; next < removed_.size(); ++next) {
      for (const uint32_t neighbour : faces_[removed_[next]].across) {
        steps_ += 4;
        if (!faces_[neighbour].is_alive || plane_of(neighbour).orient3d(points_[eye]) <= 0) continue;
        faces_[neighbour].is_alive = false;
        removed_.push_back(neighbour);
      }
    }
  }

  uint32_t new_face(const Face& face) {
    if (unused_.empty()) {
      faces_.push_back(face);
      return static_cast<uint32_t>(faces_.size() - 1);
    }
    const uint32_t number = unused_.back();
    unused_.pop_back();
    faces_[number] = face;
    return number;
  }

  void add(uint32_t eye, uint32_t seeing_face) {
    remove_faces_that_see(eye, seeing_face);
    added_.clear();
    for (const uint32_t old : removed_) {
      for (uint32_t side = 0; side < 3; ++side) {
        const uint32_t kept = faces_[old].across.at(side);
        if (!faces_[kept].is_alive) continue;
        const uint32_t from = faces_[old].corners[side];
        added_.push_back(new_face({{from, faces_[old].corners[(side + 1) % 3], eye}, {kept}}));
        *std::ranges::find(faces_[kept].across, old) = cone_face_from_[from] = added_.back();
      }
    }
    for (const uint32_t face : added_) {
      const uint32_t next = cone_face_from_[faces_[face].corners.b];
      faces_[face].across[1] = next;
      faces_[next].across[2] = face;
    }
    take_as_cone(added_);
    for (const uint32_t old : removed_) {
      for (uint32_t point = faces_[old].first_outside; point != kNone;) {
        const uint32_t own = std::exchange(point, next_outside_[point]);
        if (own != eye) hand_to_cone(own);
      }
    }
    unused_.insert(unused_.end(), removed_.begin(), removed_.end());
  }

  std::vector<Vec3> points_;
  std::vector<uint32_t> next_outside_;
  std::vector<uint32_t> cone_face_from_;
  std::vector<Face> faces_;
  std::vector<uint32_t> unused_;
  std::deque<uint32_t> waiting_;
  std::vector<uint32_t> regions_;  // The faces that each start one.
  bool has_regions_ = false;
  std::vector<uint32_t> removed_;  // These two are those of the last point that was added.
  std::vector<uint32_t> added_;
  std::vector<std::pair<uint32_t, ExactPlane>> cone_;  // The newest faces.
  double steps_ = 0;
};

template <class Distance>
uint32_t farthest_by(std::span<const Vec3> points, const Distance& distance) {
  return static_cast<uint32_t>(std::ranges::max_element(points, {}, distance) - points.begin());
}

// Whether each vertex is ahead of all its neighbours along its normal. One inside a face or an edge never is.
std::vector<bool> find_corners(std::span<const Vec3> points, std::span<const Triangle> triangles,
                               double rounding) {
  std::vector<Vec3> normals(points.size());
  std::vector<bool> is_corner(points.size());
  for (const Triangle triangle : triangles) {
    const Facet facet{points[triangle.a], points[triangle.b], points[triangle.c]};
    for (uint32_t side = 0; side < 3; ++side) {
      normals[triangle[side]] += normalized(facet.scaled_normal()) * facet.corner_degrees(side);
      is_corner[triangle[side]] = true;
    }
  }
  for (const Triangle triangle : triangles) {
    for (uint32_t side = 0; side < 3; ++side) {
      const uint32_t own = triangle[side];
      const double lead = dot(points[own] - points[triangle[(side + 1) % 3]], normalized(normals[own]));
      if (lead <= rounding) is_corner[own] = false;
    }
  }
  return is_corner;
}

// Vertices from `count` on only served to give a flat hull a body.
ConvexHull without_helpers(const Quickhull& built, size_t count, double rounding) {
  const std::vector<Vec3>& points = built.points();
  const std::vector<Triangle> triangles = built.triangles();
  const std::vector<bool> is_corner = find_corners(points, triangles, rounding);
  ConvexHull hull{.is_flat = count < points.size()};
  std::vector<bool> is_used(points.size());
  for (const auto [a, b, c] : triangles) {
    is_used[a] = is_used[b] = is_used[c] = true;
    if (std::max({a, b, c}) < count) hull.facets.push_back({points[a], points[b], points[c]});
  }
  for (size_t point = 0; point < count; ++point) {
    if (is_used[point]) hull.points.push_back(points[point]);
    if (is_corner[point]) ++hull.corners;
  }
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

std::optional<ConvexHull> convex_hull_of(std::span<const Vec3> points) {
  const Vec3 outermost = points[farthest_by(points, manhattan_length)];
  const double rounding = 0x1p-50 * manhattan_length(outermost);
  const uint32_t a = farthest_by(points, [&](Vec3 point) { return squared_length(point - points[0]); });
  const uint32_t b = farthest_by(points, [&](Vec3 point) { return squared_length(point - points[a]); });
  if (points[a] == points[b]) return ConvexHull{.points = {points[a]}, .corners = 1};

  const Vec3 along = normalized(points[b] - points[a]);
  const auto off_line = [&](Vec3 point) { return length(cross(point - points[a], along)); };
  const uint32_t c = farthest_by(points, off_line);
  if (off_line(points[c]) <= 4 * rounding) return ConvexHull{.points = {points[a], points[b]}, .corners = 2};

  const ExactPlane base({points[a], points[b], points[c]});
  const Vec3 normal = normalized(base.facet().scaled_normal());
  const auto off_plane = [&](Vec3 point) { return fabs(dot(point - points[a], normal)); };
  uint32_t d = farthest_by(points, off_plane);
  std::vector<Vec3> all(points.begin(), points.end());
  if (off_plane(points[d]) <= 4 * rounding || base.orient3d(points[d]) == 0) {
    d = static_cast<uint32_t>(all.size());
    all.push_back(base.facet().center() + normal * length(points[b] - points[a]));
  }
  const bool is_above = base.orient3d(all[d]) > 0;
  Quickhull built(std::move(all), {a, is_above ? c : b, is_above ? b : c, d});
  if (!built.finish(limits::search_steps(points.size()) / 2)) return std::nullopt;
  return without_helpers(built, points.size(), rounding);
}

}  // namespace meshgauge
