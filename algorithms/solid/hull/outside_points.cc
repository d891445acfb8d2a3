#include "algorithms/solid/hull/outside_points.h"

#include <numeric>

#include "core/geometry/box.h"
#include "core/geometry/hash.h"

namespace meshgauge {
namespace {

// Finds the face that lies in a point's direction from the hull's centre, by walking from a face nearby.
class RadialLocator {
 public:
  explicit RadialLocator(const PartialHull& hull) : hull_(hull) {
    Box box;
    Vec3 sum{};
    for (uint32_t face = 0; face < hull.faces.size(); ++face) {
      if (!hull.faces[face].is_alive) continue;
      alive_.push_back(face);
      box.add(hull.points[hull.faces[face].corners.a]);
      sum += hull.points[hull.faces[face].corners.a];
    }
    centre_ = sum / static_cast<double>(alive_.size());
    size_ = box.size();
  }

  bool has_centre_inside() const {
    return min_component(size_) > 0 && std::ranges::all_of(alive_, [&](uint32_t face) {
             return hull_.plane_of(face).orient3d(centre_) < 0;
           });
  }

  void find_starts(Workers& workers) {
    workers.run(starts_.size() / kSide, [&](size_t row, unsigned /*worker*/) {
      uint32_t face = alive_[0];
      for (size_t cell = row * kSide; cell < (row + 1) * kSide; ++cell)
        starts_[cell] = face = walk(face, point_toward(cell));
    });
  }

  uint32_t face_toward(Vec3 point) const { return walk(starts_[cell_toward(point)], point); }

 private:
  // Directions are in cells on the six sides of a cube, which is stretched as the hull is.
  static constexpr size_t kSide = 96;

  size_t cell_toward(Vec3 point) const {
    const Vec3 offset = point - centre_;
    const Vec3 way{offset.x / size_.x, offset.y / size_.y, offset.z / size_.z};
    const Vec3 reach = abs_components(way);
    const int axis = axis_of_max_component(reach);
    if (reach[axis] == 0 || !std::isfinite(reach[axis])) return 0;
    const auto step_of = [&](double place) {
      return lesser(static_cast<size_t>((place / reach[axis] + 1) * (kSide / 2.0)), kSide - 1);
    };
    const Vec2 seen = project_along_axis(axis, way);
    return ((2 * axis + (way[axis] < 0 ? 1 : 0)) * kSide + step_of(seen.x)) * kSide + step_of(seen.y);
  }

  Vec3 point_toward(size_t cell) const {
    const auto place_of = [](size_t step) {
      return (static_cast<double>(step % kSide) + 0.5) / (kSide / 2.0) - 1;
    };
    const size_t side = cell / kSide / kSide;
    const double along = side % 2 == 0 ? 1 : -1;
    const Vec2 seen{place_of(cell / kSide), place_of(cell)};
    const Vec3 way =
        std::array{Vec3{along, seen.x, seen.y}, Vec3{seen.y, along, seen.x}, Vec3{seen.x, seen.y, along}}.at(
            side / 2);
    return centre_ + Vec3{way.x * size_.x, way.y * size_.y, way.z * size_.z};
  }

  // Trying the edges in a random order keeps it from going in circles.
  uint32_t walk(uint32_t face, Vec3 point) const {
    uint32_t previous = kNone;
    for (uint64_t step = 0;; ++step) {
      const HullFace& own = hull_.faces[face];
      const auto first = static_cast<uint32_t>(mix(step) % 3);
      uint32_t next = kNone;
      for (uint32_t side = first; side < first + 3 && next == kNone; ++side) {
        if (own.across[side % 3] == previous) continue;
        const Facet wall{centre_, hull_.points[own.corners[side % 3]],
                         hull_.points[own.corners[(side + 1) % 3]]};
        if (ExactPlane(wall).orient3d(point) < 0) next = own.across[side % 3];
      }
      if (next == kNone) return face;
      previous = std::exchange(face, next);
    }
  }

  const PartialHull& hull_;
  std::vector<uint32_t> alive_;
  Vec3 centre_{};
  Vec3 size_{};
  std::vector<uint32_t> starts_ = std::vector<uint32_t>(6 * kSide * kSide);
};

struct OutsidePoint {
  uint32_t point;
  uint32_t face;
};

}  // namespace

bool add_outside_points(PartialHull& hull, std::span<const Vec3> points, Workers& workers) {
  constexpr size_t kPointsInTask = 16384;
  constexpr size_t kFacesInTask = 256;
  RadialLocator locator(hull);
  if (!locator.has_centre_inside()) return false;
  locator.find_starts(workers);
  const auto found = workers.map_ranges(points.size(), kPointsInTask, [&](size_t begin, size_t end) {
    std::vector<OutsidePoint> outside;
    for (size_t point = begin; point < end; ++point) {
      const uint32_t face = locator.face_toward(points[point]);
      if (hull.plane_of(face).orient3d(points[point]) > 0)
        outside.push_back({static_cast<uint32_t>(point), face});
    }
    return outside;
  });

  // Each face's points get neighbouring numbers, so that they share the cache. Until a point has been copied,
  // its link holds its old number.
  std::vector<uint32_t> starts(hull.faces.size() + 1);
  starts[0] = static_cast<uint32_t>(hull.points.size());
  for (const std::vector<OutsidePoint>& some : found) {
    for (const OutsidePoint each : some) ++starts[each.face + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  hull.points.resize(starts.back());
  hull.next_outside.resize(starts.back());
  std::vector<uint32_t> ends = starts;
  for (const std::vector<OutsidePoint>& some : found) {
    for (const OutsidePoint each : some) hull.next_outside[ends[each.face]++] = each.point;
  }
  workers.run_ranges(hull.faces.size(), kFacesInTask, [&](size_t begin, size_t end) {
    for (auto face = static_cast<uint32_t>(begin); face < end; ++face) {
      if (starts[face] == ends[face]) continue;
      const ExactPlane plane = hull.plane_of(face);
      for (uint32_t point = starts[face]; point < ends[face]; ++point) {
        hull.points[point] = points[hull.next_outside[point]];
        hull.add_outside(face, plane, point);
      }
    }
  });
  return true;
}

}  // namespace meshgauge
