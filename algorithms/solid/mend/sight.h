// What can be seen from outside tells a hole from the open side of a sheet. All is in the coordinates of the
// frame.
#pragma once

#include <functional>

#include "algorithms/solid/mend/holes.h"
#include "algorithms/solid/mend/shell.h"

namespace meshgauge {

struct SightRay {
  Vec3 origin;
  Vec3 direction;
};

// What a ray first meets of the input.
struct SightHit {
  float depth = HUGE_VALF;
  uint32_t patch = kNone;  // Also for a triangle that the cleaned surface lacks.
  bool is_front = false;   // Of any of the triangles in that place.

  bool escapes() const { return depth == HUGE_VALF; }
  bool is_back() const { return !escapes() && !is_front; }
};

// Both are empty if the surface passes through itself anyway.
struct FillIntersections {
  std::vector<uint32_t> marks;    // How each triangle of the fills intersects anything, as in flaws.h.
  std::vector<uint32_t> crossed;  // The triangles of the surface that they pass through.
};

// The searches that the executor makes for the host.
struct SurfaceSearches {
  // `is_opaque` is by patch, and empty if all are.
  std::function<std::vector<SightHit>(std::span<const SightRay> rays, std::span<const uint8_t> is_opaque)>
      cast;
  std::function<std::vector<Facet>(std::span<const uint32_t> triangles)> facets;
  std::function<FillIntersections(std::span<const Triangle> fills)> intersect;
};

// Of a fill. Each is an area, weighted by the share of directions in which it holds.
struct FillSight {
  double hides_backs = 0;   // A viewer would have seen a back face there,
  double hides_fronts = 0;  // or a front face.
  double buried = 0;        // It lies within another body.
};

// `outward` is 1 for a hole whose shell faces outward, and -1 for the others.
std::vector<FillSight> look_through_holes(const HalfedgeMesh& mesh, std::span<const FilledHole* const> holes,
                                          std::span<const int> outward, double total_area, double diagonal,
                                          const SurfaceSearches& searches);

// From viewers all round a box.
std::vector<SightRay> rays_into(const Box& box);

// Of the rays that meet anything. It is 1 if none does.
double share_of_backs(std::span<const SightHit> hits);

// A ray from the back of a shell, with the share of that shell's area that it stands for.
struct BackSight {
  size_t shell;  // Among those that were asked about.
  double share;
  SightHit hit;
};

std::vector<BackSight> look_behind(std::span<const Shell* const> shells, std::span<const uint8_t> is_opaque,
                                   const SurfaceSearches& searches);

}  // namespace meshgauge
