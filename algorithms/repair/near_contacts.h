// Rounding turns over what is thinner than its steps, so that it intersects its surroundings. This removes
// such features by making near contacts exact. A closed surface stays closed.
#pragma once

#include "algorithms/solid/unite/union_boundary.h"

namespace meshgauge {

struct FusedContacts {
  HostBuffer<uint32_t> sources;  // The former number of each triangle.
  bool has_changed = false;
  double displacement = 0;
};

// Within each pair of triangles, a vertex that is within `tolerance` of another moves onto it, and an edge
// that passes as near to a vertex is split there.
FusedContacts fuse_near_contacts(UnionInput& mesh, std::span<const uint64_t> pairs, double tolerance);

}  // namespace meshgauge
