#pragma once

#include "geometry/ray.h"
#include "mesh/view.h"
#include "spatial/bvh.h"
#include "spatial/unit_frame.h"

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
    const auto enters = [&](uint32_t node, int child) {
      if (!line.meets(bvh.nodes[node].boxes[child].widened(), depths)) return false;
      const uint32_t oriented = bvh.oriented_number(node, child);
      return oriented == kNone || bvh.oriented_boxes[oriented].meets_line(ray.origin, ray.axes.z, depths);
    };
    const auto test = [&](uint32_t facet) {
      const RayCrossing crossing = ray.crossing_of(surface.facet(bvh.triangles[facet]));
      if (crossing.sign != 0 && crossing.depth > depths.min && crossing.depth <= depths.max) {
        visit(bvh.triangles[facet], crossing);
      }
      return true;
    };
    bvh.search(enters, test, steps);
  }

  // By how much the winding number of a closed mesh falls over those depths.
  MG_HD_CALLED int sum_of_signs(const Ray& ray, Range depths, uint64_t& steps) const {
    int sum = 0;
    for_each_crossing(ray, depths, [&](uint32_t, RayCrossing crossing) { sum += crossing.sign; }, steps);
    return sum;
  }

  // Infinite if there is none.
  MG_HD_CALLED double first_depth_after(const Ray& ray, double depth, uint64_t& steps) const {
    Range depths{depth, kInfinity};
    for_each_crossing(
        ray, depths, [&](uint32_t, RayCrossing crossing) { depths.max = crossing.depth; }, steps);
    return depths.max;
  }
};

}  // namespace meshgauge
