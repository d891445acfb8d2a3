// The boundary of the union of closed surfaces: the pieces of their arrangement that have solid on just one
// side. One winding number decides for a whole patch, as in Zhou and others, "Mesh arrangements for solid
// geometry" (2016).
#pragma once

#include "algorithms/solid/unite/union_searches.h"
#include "core/workers.h"
#include "mesh/mesh.h"

namespace meshgauge {

struct UnionInput {
  HostBuffer<Vec3> positions;
  HostBuffer<Triangle> triangles;
  std::vector<uint32_t> operands;  // By triangle, or empty if all are 0.

  // Sets the operands of the objects, and appends what is cut from them. `owners` gives for each triangle of
  // a body the one that the volumes know it by.
  void add_negative_volumes(std::span<const NegativeVolume> volumes, std::span<const uint32_t> owners);

  void join_equal_positions(Workers& workers);

  // Gives equal positions one number, and drops the triangles that collapse. Returns the former numbers of
  // the others. Those with collinear corners may go too if no vertex moves before the arrangement, which
  // closes the T-junctions that they leave.
  HostBuffer<uint32_t> weld(bool drops_collinear, Workers& workers);

  PackedView view() const { return {positions.data(), triangles.data(), positions.size(), triangles.size()}; }
};

enum class FillRule : uint8_t { kNonZero, kPositive };

// A piece of a body that has no thickness there: another face lies on it, and neither side is solid.
struct Fin {
  Triangle corners;
  uint32_t source;
};

struct UnionBoundary {
  std::vector<Vec3> new_positions;  // Rounded to doubles. Their numbers follow those of the input's.
  HostBuffer<Triangle> triangles;   // They face outward.
  HostBuffer<uint32_t> sources;
  std::vector<bool> is_reversed;
  std::vector<Fin> fins;  // They are not among the triangles.
  bool is_whole = true;   // No piece was dropped or reversed.
};

// `searches` must have loaded the input, and `pairs` are what it found there.
UnionBoundary union_boundary(const UnionInput& input, std::span<const uint64_t> pairs, FillRule rule,
                             UnionSearches& searches, Workers& workers);

}  // namespace meshgauge
