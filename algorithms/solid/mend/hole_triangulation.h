// Triangulations of a polygon in space that add no vertex.
#pragma once

#include <functional>

#include "mesh/polygon.h"

namespace meshgauge {

// The surface around a hole, which a fill must fit.
struct HoleContext {
  std::span<const Vec3> positions;

  // Whether the surface already has an edge between the two vertices.
  std::function<bool(uint32_t, uint32_t)> has_edge;

  // Of the triangle beyond an edge of the polygon. Zero if there is none.
  std::function<Vec3(uint32_t from, uint32_t to)> normal_beyond;

  // What a fill of least area should not pass through.
  std::span<const Facet> obstacles;
};

// The constrained Delaunay triangulation of the polygon's projection along `normal`. It has no fold if that
// projection is simple.
std::vector<Triangle> fill_projected(const Loop& polygon, Vec3 normal, const HoleContext& context);

// A strip between two loops that lie alongside each other, which always takes the shorter next edge.
std::vector<Triangle> fill_band(const Loop& one, const Loop& other, std::span<const Vec3> positions);

// A triangulation of small area that avoids folds, by dynamic programming, after Barequet and Sharir (1995)
// and Liepa (2003). A long polygon is first cut where it is narrowest.
std::vector<Triangle> fill_min_area(const Loop& polygon, const HoleContext& context);

}  // namespace meshgauge
