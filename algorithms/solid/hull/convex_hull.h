// The convex hull of some points, on the host.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/geometry/triangle.h"
#include "core/workers.h"

namespace meshgauge {

struct ConvexHull {
  std::vector<Vec3> points;  // Its vertices.
  std::vector<Facet>
      facets;  // They face out. Of a flat hull there is only one side, and of a thinner one none.
  bool is_flat = true;
  uint64_t corners = 0;  // The vertices that stand out from their neighbours by more than rounding.

  double area() const;  // Of both sides, if it is flat.
  double volume() const;
};

// There must be a point. Nothing past the limit on work. The result is the same for any number of workers.
std::optional<ConvexHull> convex_hull_of(std::span<const Vec3> points, Workers& workers);
std::optional<ConvexHull> convex_hull_of(std::span<const Vec3> points);

}  // namespace meshgauge
