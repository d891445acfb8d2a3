// Cuts one triangle along segments, by a constrained Delaunay triangulation with exact predicates.
#pragma once

#include <functional>

#include "algorithms/solid/unite/exact_point.h"

namespace meshgauge {

struct CutSegment {
  uint32_t from, to;
  Facet plane;  // It meets the triangle's plane in the segment's line.
};

// The first three points are the triangle's corners. The others are distinct and lie in it. Returns pieces
// that face as it does. Where segments cross, it appends a point, and calls `on_crossing`.
std::vector<Triangle> cut_triangle(std::vector<ExactPoint>& points, std::span<const CutSegment> segments,
                                   const std::function<void()>& on_crossing);

}  // namespace meshgauge
