// The kernels that find each point's nearest triangle, and its side of the solid. Points are taken in
// their Morton order, and no result depends on that or on the length of a run.
#pragma once

#include "algorithms/solid/volume/cap_winding.h"
#include "mesh/spatial/mesh_bvh.h"
#include "mesh/spatial/obb_bvh4.h"

namespace meshgauge {

// In the output's coordinates, with the way from those into the trees'.
struct PointList {
  const Vec3* points;
  size_t count;
  UnitFrame to_trees;

  MG_HD Vec3 operator[](size_t row) const { return to_trees.local(points[row]); }
  MG_HD bool is_far(size_t row) const { return manhattan_length((*this)[row]) > ObbBvh4::kFarthestPoint; }
};

struct KeyPoints {
  static constexpr const char* kName = "key_points";
  static constexpr int kBits = 30;
  PointList list;
  uint64_t* keys;

  MG_HD void operator()(size_t row) const {
    constexpr double kReach = 1.25;
    const Vec3 cell = (list[row] + Vec3{kReach, kReach, kReach}) * (0x1p20 / kReach);
    keys[row] = WriteMortonCodes::code_of(cell) >> (WriteMortonCodes::kBits - kBits);
  }
};

// An item is a run of neighbours in that order, where each learns from the one before it.
struct PointRuns {
  PointList list;
  const uint32_t* order;
  size_t length;

  size_t count() const { return divide_up(list.count, length); }

  template <class Visit>
  MG_HD void for_each_row(size_t run, const Visit& visit) const {
    for (size_t index = run * length; index < lesser(list.count, (run + 1) * length); ++index) {
      if (index + 4 < list.count) prefetch(list.points + order[index + 4]);
      visit(order[index]);
    }
  }
};

// In the trees' coordinates.
struct alignas(16) NearestHit {
  static constexpr double kRounding = 0x1p-48;
  double distance;    // Or the reach of the search, if that is less.
  uint32_t triangle;  // Then kNone.

  static MG_HD NearestHit of(double distance, uint32_t triangle) {
    return {distance <= kRounding ? 0 : distance, triangle};
  }
};

struct FindNearest {
  static constexpr const char* kName = "find_nearest";
  static constexpr bool kIsSlow = true;
  PointRuns runs;
  ObbBvh4 tree;
  double reach;
  NearestHit* found;

  MG_HD void operator()(size_t run) const {
    uint32_t guess = kNone;
    runs.for_each_row(run, [&](uint32_t row) {
      const Vec3 point = runs.list[row];
      ObbBvh4::Closest best{reach * reach};
      if (!runs.list.is_far(row)) {
        if (guess != kNone) tree.try_entry(guess, point, best);
        tree.find_closest(point, best);
      }
      guess = best.entry;
      found[row] = NearestHit::of(sqrt(best.squared_distance), best.triangle);
    });
  }
};

struct CountFarPoints {
  using Total = Count;
  static constexpr const char* kName = "count_far_points";
  PointList list;

  MG_HD void operator()(size_t row, Count& count) const { count.value += list.is_far(row) ? 1 : 0; }
};

// For the points that FindNearest leaves out. The other BVH works in double precision.
struct FindNearestFromAfar {
  static constexpr const char* kName = "find_nearest_from_afar";
  static constexpr bool kIsSlow = true;
  PointList list;
  Bvh bvh;
  NearestHit* found;

  MG_HD void operator()(size_t row) const {
    if (!list.is_far(row)) return;
    const NearestTriangle nearest = MeshBvh{bvh, {{}, 1}}.nearest_to(list[row]);
    found[row] = {nearest.distance, nearest.triangle};
  }
};

struct alignas(16) Containment {
  double winding;  // Unless it is asked for, only good for telling the side.
  uint32_t is_inside;
};

struct FindSides {
  static constexpr const char* kName = "find_sides";
  static constexpr bool kIsSlow = true;
  static constexpr double kClearance =
      0x1p-30;  // Far more than rounding. The search must reach twice as far.
  static constexpr double kWindingError = 1e-4;
  PointRuns runs;
  const NearestHit* nearness;
  ObbBvh4 capped;
  Box box;
  CapWinding caps;
  bool lies_on_the_triangles;  // The capped surface does, so that a ball without those is all on one side.
  bool wants_winding;
  Containment* found;
  bool keeps_side = false;  // As an earlier run found it.

  // The short way out of the box, at a slant that no face is likely to share.
  static MG_HD Vec3 exit_direction(Vec3 point) {
    return {copysign(0.48, point.x), copysign(0.6, point.y), copysign(0.64, point.z)};
  }

  MG_HD int capped_winding_at(Vec3 point, Vec3 direction) const {
    if (!box.overlaps({point, point})) return 0;
    int sum = 0;
    const double deepest = kInfinity;
    const Ray ray = Ray::along(point, direction);
    capped.traverse_ray(point, direction, 0, deepest, [&](const ObbBvh4::Entry& entry) {
      const RayCrossing crossing = ray.crossing_of(entry.facet);
      sum += crossing.depth > 0 ? crossing.sign : 0;
    });
    return sum;
  }

  MG_HD Containment side_of(Vec3 point, int capped_winding) const {
    if (caps.size == 0) return {1.0 * capped_winding, caps.magnitude_of(capped_winding) > 0 ? 1U : 0U};
    uint64_t steps = 0;
    const uint32_t is_inside = caps.magnitude_at(point, capped_winding, steps) >= 0.5 ? 1 : 0;
    if (!wants_winding) return {0, is_inside};
    const auto margin_of = [](const CapWinding::Bounded&) { return kWindingError; };
    return {capped_winding - caps.refined_at(point, margin_of, steps).value, is_inside};
  }

  MG_HD void operator()(size_t run) const {
    Vec3 last_point{};
    double last_radius = -kInfinity;
    int capped_winding = 0;
    runs.for_each_row(run, [&](uint32_t row) {
      const double distance = nearness[row].distance;
      const Vec3 direction = exit_direction(runs.list[row]);
      // A grid may have points exactly on a cap, where the ray and the caps' own number could take other
      // sides.
      const Vec3 point = runs.list[row] + direction * lesser(kClearance, distance / 2);
      const double radius =
          distance > 4 * kClearance && distance < 1 ? distance - 2 * kClearance : -kInfinity;
      if (!lies_on_the_triangles || !(length(point - last_point) < radius + last_radius)) {
        capped_winding = capped_winding_at(point, direction);
      }
      last_point = point;
      last_radius = radius;
      Containment side = side_of(point, capped_winding);
      if (distance == 0) side.is_inside = 1;
      if (keeps_side) side.is_inside = found[row].is_inside;
      found[row] = side;
    });
  }
};

}  // namespace meshgauge
