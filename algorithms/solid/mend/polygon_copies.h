#pragma once

#include "algorithms/solid/mend/excerpt.h"

namespace meshgauge {

struct TriangleEdit {
  uint32_t triangle;
  Triangle corners;
};

// An exporter may split the back side of a polygon along other diagonals than its front. This finds polygons
// that have the same outline, and splits each like the first, so that their triangles are duplicates.
std::vector<TriangleEdit> split_copies_alike(Excerpt excerpt);

}  // namespace meshgauge
