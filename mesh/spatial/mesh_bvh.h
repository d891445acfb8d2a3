#pragma once

#include "mesh/spatial/bvh.h"
#include "mesh/spatial/unit_frame.h"

namespace meshgauge {

struct NearestTriangle {
  uint32_t triangle;
  double distance;
};

// A mesh's BVH, with queries and results in the mesh's own coordinates and triangle numbers. Kernels hold
// one by value.
struct MeshBvh {
  Bvh bvh;
  UnitFrame frame;

  MG_HD NearestTriangle nearest_to(Vec3 point) const {
    uint64_t steps = 0;
    const NearestFacet found = bvh.nearest({frame.local(point), 0, kInfinity, UINT64_MAX}, steps);
    return {bvh.triangles[found.facet], sqrt(found.squared_distance) / frame.scale};
  }

  // Calls visit(triangle) for each whose box overlaps `box`, until it returns false. Rounding may add one
  // that all but touches, and never loses one, since it keeps the order of coordinates.
  template <class Visit>
  MG_HD void for_each_overlapping(const Box& box, const Visit& visit) const {
    const Box local{frame.local(box.min), frame.local(box.max)};
    uint64_t steps = 0;
    bvh.search(
        [&](uint32_t node, int child) { return bvh.nodes[node].boxes[child].widened().overlaps(local); },
        [&](uint32_t facet) {
          return !bvh.facets[facet].bounds().overlaps(local) || visit(bvh.triangles[facet]);
        },
        steps);
  }
};

}  // namespace meshgauge
