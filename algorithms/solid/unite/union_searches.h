// What a union asks of an executor. The cutting itself is done on the host.
#pragma once

#include <span>
#include <vector>

#include "core/geometry/predicates.h"
#include "mesh/view.h"

namespace meshgauge {

// What a triangle belongs to. Bodies that nothing is cut from are operand 0. Object k of a slicer's project
// is operand 2k + 2, and its negative volumes are operand 2k + 3.
inline constexpr uint32_t kSheetOperand = kNone;  // It bounds nothing, and stays unless it is buried.

// A ray towards the positive end of an axis, from a point within a triangle.
struct WindingRay {
  Vec3 start;
  double error;  // Of each of its coordinates.
  uint32_t triangle;
  int axis;
};

// Tells whether a point is in the solid, when it lies `distance` from `place` along the facet's normal.
inline WindingRay probe_beside(const Facet& facet, Vec3 place, double distance) {
  return {place + facet.normal() * distance, 0, kNone, ProjectionAxis::of(facet).axis};
}

struct RayTally {
  int winding = 0;        // From the triangles of operand 0 that it certainly passes through.
  uint32_t doubtful = 0;  // How many others it may meet, apart from its own.
};

struct RayTallies {
  std::vector<RayTally> by_ray;
  std::vector<uint32_t> doubtful;  // Those triangles, ray after ray.
};

class UnionSearches {
 public:
  UnionSearches() = default;
  UnionSearches(const UnionSearches&) = delete;
  UnionSearches& operator=(const UnionSearches&) = delete;
  virtual ~UnionSearches() = default;

  // The next three are about this mesh, which is on the host and must not change meanwhile. It must have a
  // triangle, and equal positions must have equal numbers.
  virtual void load(const PackedView& mesh) = 0;

  // As in PairTotal::first, and in no order.
  virtual std::vector<uint64_t> intersecting_pairs() = 0;
  virtual bool is_manifold() = 0;

  // `operands` is by triangle, or empty if all are 0.
  virtual RayTallies cast(std::span<const WindingRay> rays, std::span<const uint32_t> operands) = 0;

  // For each triangle, the first of its patch.
  virtual HostBuffer<uint32_t> patches_of(std::span<const Triangle> triangles, size_t vertex_count) = 0;
};

}  // namespace meshgauge
