// The flaws that mending found, and where they are.
#pragma once

#include "core/geometry/triangle.h"

namespace meshgauge {

// What the search for intersections notes of a triangle. One that crosses another has both bits.
inline constexpr uint32_t kTouchesAnother = 1;
inline constexpr uint32_t kCrossesAnother = 2;

// How often something occurs, and where it is largest.
struct Flaw {
  uint64_t count = 0;
  double size = -1;
  Vec3 at{};
  double sum_of_several = 0;

  // Of the sizes.
  MG_HD double sum() const { return count == 1 ? size : sum_of_several; }

  MG_HD void merge(const Flaw& other) {
    sum_of_several = sum() + other.sum();
    count += other.count;
    if (other.size <= size) return;
    size = other.size;
    at = other.at;
  }
  MG_HD void add(const Facet& facet) { merge({1, facet.area(), facet.center()}); }
};

struct Holes {
  Flaw loops;       // Their size is the diagonal of their box.
  double area = 0;  // That they span.

  MG_HD void merge(const Holes& other) {
    loops.merge(other.loops);
    area += other.area;
  }
};

struct Flaws {
  Holes holes;
  Flaw sheets;      // Open shells that bound no solid.
  Flaw seams;       // Vertices that were merged into another, or stitched into an edge.
  Flaw flipped;     // Triangles that were turned to agree with their neighbours.
  Flaw inside_out;  // Shells, by volume.
  double inside_out_area = 0;
  double backs_in_sight = 1;  // At most this share of what is seen from outside is back faces.
  Flaw buried;                // Shells.
  Flaw doubled;               // Triangles that repeat another, and count once.
  Flaw two_sided;             // Triangles that cancel.
  Flaw nonmanifold_edges;
  Flaw degenerate;
};

}  // namespace meshgauge
