// Triangulates holes, each in the way that suits it.
#pragma once

#include "algorithms/solid/mend/hole_triangulation.h"
#include "algorithms/solid/mend/islands.h"

namespace meshgauge {

// In the numbers of the mesh that its loops belong to.
struct FilledHole {
  Hole loops;
  std::vector<Triangle> triangles;
  int ways_tried = 0;
  double area = 0;
  double volume = 0;  // What it adds to a signed volume about the origin.

  bool is_planar() const;
};

enum class FillWay : uint8_t { kProjected, kBand, kMinArea };

class HoleFiller {
 public:
  // The mesh must have every edge that joins two vertices of the loops.
  explicit HoleFiller(const HalfedgeMesh& mesh);

  // One for the hole, or if its loops can't be joined, one for each.
  std::vector<FilledHole> fill(Hole hole) const;

  // Triangulates it in the next way. False if none is left.
  bool refill(FilledHole& hole) const;

  // Triangulates it so that it passes through as few of those facets as it can.
  bool refill_around(FilledHole& hole, std::span<const Facet> obstacles) const;

 private:
  bool fill_in(FillWay way, bool may_fold, std::span<const Facet> obstacles, FilledHole& hole) const;

  const HalfedgeMesh& mesh_;
  std::vector<uint64_t> edges_;  // Sorted.
};

}  // namespace meshgauge
