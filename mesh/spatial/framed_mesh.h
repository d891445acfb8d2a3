#pragma once

#include "core/geometry/ray.h"
#include "mesh/spatial/bvh.h"
#include "mesh/spatial/unit_frame.h"
#include "mesh/view.h"

namespace meshgauge {

// A mesh in the coordinates of a UnitFrame, where neither its place nor its size costs accuracy.
struct FramedMesh {
  PackedView mesh;
  UnitFrame frame;

  MG_HD Vec3 position(size_t vertex) const { return frame.local(mesh.position(vertex)); }
  MG_HD Facet facet(size_t triangle) const { return frame.local(facet_of(mesh, triangle)); }
};

// Rays through a mesh's BVH, in the coordinates of its frame.
struct RayCaster {
  static constexpr double kRounding = 0x1p-40;  // Far more than coordinates of this size suffer.
  FramedMesh surface;
  Bvh bvh;

  // Calls visit(triangle, crossing), in no order, for each that is deeper than depths.min and no deeper than
  // depths.max. It may narrow `depths`.
  template <class Visit>
  MG_HD void for_each_crossing(const Ray& ray, const Range& depths, const Visit& visit,
                               uint64_t& steps) const {
    const PreparedLine line(ray.origin, ray.axes.z, kRounding);
    const auto entry_into = [&](uint32_t node, int child) {
      const double entry = line.entry_into(bvh.nodes[node].boxes[child].widened(), depths);
      const uint32_t oriented = bvh.oriented_number(node, child);
      const bool misses = oriented != kNone && entry < kInfinity &&
                          !bvh.oriented_boxes[oriented].meets_line(ray.origin, ray.axes.z, depths);
      return misses ? kInfinity : entry;
    };
    const auto test = [&](uint32_t facet) {
      const RayCrossing crossing = ray.crossing_of(surface.facet(bvh.triangles[facet]));
      if (crossing.sign != 0 && crossing.depth > depths.min && crossing.depth <= depths.max) {
        visit(bvh.triangles[facet], crossing);
      }
    };
    bvh.traverse_front_to_back(entry_into, depths.max, test, steps);
  }

  // By how much the winding number of a closed mesh falls over those depths.
  MG_HD_CALLED int sum_of_signs(const Ray& ray, Range depths, uint64_t& steps) const {
    int sum = 0;
    for_each_crossing(ray, depths, [&](uint32_t, RayCrossing crossing) { sum += crossing.sign; }, steps);
    return sum;
  }

  struct FirstCrossing {
    double depth = kInfinity;  // If there is none.
    int sign = 0;
    bool is_alone = true;  // No other follows within the gap.
  };

  MG_HD_CALLED FirstCrossing first_after(const Ray& ray, double depth, double gap, uint64_t& steps) const {
    Range depths{depth, kInfinity};
    FirstCrossing first;
    const auto take = [&](uint32_t /*triangle*/, RayCrossing crossing) {
      if (crossing.depth < first.depth) {
        first = {crossing.depth, crossing.sign, crossing.depth + gap < first.depth};
        depths.max = crossing.depth + gap;
      } else {
        first.is_alone = false;
      }
    };
    for_each_crossing(ray, depths, take, steps);
    return first;
  }
};

}  // namespace meshgauge
