// How far a convex shape stands out from the solid.
#pragma once

#include "algorithms/collision/polytope.h"
#include "algorithms/collision/request.h"

namespace meshgauge {

struct StandOut {
  double at_least = 0;
  double at_most = 0;
  Vec3 where{};  // A point that is about the farthest.
};

// A distance changes no faster than its point moves, so no point of a cell is farther than its centre is,
// plus its radius. The octree is refined only where a bound needs it, and serves all shapes.
class DistanceOctree {
 public:
  // Every shape must lie within a diagonal of the box's centre. Most questions will have a `floor` of
  // `usual_floor`.
  DistanceOctree(const DistanceField& field, const Box& box, double usual_floor);

  // `at_most` ends at `floor` or less, or else about a tenth above the truth. It stops early, at an infinite
  // `at_most`, once `at_least` is above `ceiling`.
  StandOut measure(const ConvexHull& shape, double floor, double ceiling = kInfinity);

 private:
  struct Node {
    float distance = NAN;  // At its centre, once that was asked for.
    uint32_t first_child = 0;
  };
  struct Cell {
    Vec3 centre;
    uint32_t node;
    bool is_within = false;  // Its centre is in the shape.
  };

  std::vector<Cell> children_of(std::span<const Cell> cells, double half_side, const Box& box,
                                std::span<const HalfSpace> spaces, double threshold);
  void evaluate(std::span<const Cell> cells);

  const DistanceField& field_;
  Vec3 centre_;
  double half_side_;
  std::vector<Node> nodes_{1};
};

}  // namespace meshgauge
