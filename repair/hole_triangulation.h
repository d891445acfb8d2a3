// Ways to span a polygon in space with triangles of its own corners.
#pragma once

#include <functional>

#include "mesh/polygon.h"

namespace meshgauge {

// What a fill must get along with.
struct HoleContext {
  std::span<const Vec3> positions;

  // Whether the surface already has an edge between the two vertices.
  std::function<bool(uint32_t, uint32_t)> has_edge;

  // Of the triangle beyond an edge of the polygon. Zero if there is none.
  std::function<Vec3(uint32_t from, uint32_t to)> normal_beyond;
};

// The Delaunay triangles of the polygon as it is seen along `normal`. They have no fold if it is simple
// there.
std::vector<Triangle> fill_projected(const Loop& polygon, Vec3 normal, const HoleContext& context);

// Triangles of little area that avoid folds, by dynamic programming, after Barequet and Sharir (1995) and
// Liepa (2003). A long polygon is first cut at its narrows.
std::vector<Triangle> fill_min_area(const Loop& polygon, const HoleContext& context);

}  // namespace meshgauge
