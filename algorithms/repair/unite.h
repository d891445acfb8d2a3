// `repair --unite`: the boundary of the solid, as a manifold without intersections in the output's numbers.
#pragma once

#include "algorithms/solid/unite/union_searches.h"
#include "mesh/mesh.h"

namespace meshgauge {

struct UnionOptions {
  bool for_floats = false;
  double thickness = 0;  // For the parts of bodies that have none. With 0 they are dropped.
  unsigned threads = 0;
};

struct UnionFacts {
  uint64_t pairs = 0;       // That intersected.
  uint64_t sheets = 0;      // The parts of bodies that were given a thickness.
  double area_added = 0;    // By that.
  double area_removed = 0;  // It was buried, or cut away.
  double displacement = 0;  // About the farthest that a vertex was moved.
  bool has_changed = false;
  bool is_settled = true;  // No intersection is left.
};

struct United : UnionFacts {
  HostMesh mesh;
};

// The mesh must be closed and face outward, but it needn't be manifold. Its channels are carried over.
United unite(HostMesh mesh, const UnionOptions& options, UnionSearches& searches);

}  // namespace meshgauge
