// Traces the mended triangles back to the corners of the input.
#pragma once

#include "algorithms/solid/mend/mending.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

class InputCorners {
 public:
  explicit InputCorners(const Mending& mending) : mending_(mending) {}

  // With its seams closed.
  Triangle triangle(uint32_t source) const;

  // Of a triangle that is the source, perhaps flipped, or a piece of it. Blends are added to `mesh`.
  FaceProvenance trace(Triangle own, uint32_t source, HalfedgeMesh& mesh) const;

  // Those of the input at the corners that a triangle has from there, since its own may have been split.
  Triangle vertices_of(const FaceProvenance& provenance, Triangle own, uint32_t first_blend) const;

  // Notes a triangle of the input that isn't in the result, and may be another's back side.
  void add_dropped(uint32_t source);

  // What the input had on the back of a two-sided triangle, for the reversed one. Where it had nothing, as at
  // a T-junction, the front's corner stands in. Call after the last add_dropped().
  std::optional<FaceProvenance> back_of(Triangle front, const FaceProvenance& of_front);

 private:
  const Mending& mending_;
  std::vector<std::pair<uint64_t, uint32_t>> dropped_;  // Half-edges, by their vertices.
  bool is_sorted_ = false;
};

}  // namespace meshgauge
