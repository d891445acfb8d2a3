#include "algorithms/solid/unite/hairline_gaps.h"

#include <algorithm>
#include <numeric>

#include "core/geometry/predicates.h"
#include "core/geometry/ray.h"

namespace meshgauge {

void drop_faces_of_gaps(const UnionInput& input, double gap, UnionSearches& searches,
                        UnionBoundary& boundary) {
  const auto position_of = [&](uint32_t vertex) {
    const size_t count = input.positions.size();
    return vertex < count ? input.positions[vertex] : boundary.new_positions[vertex - count];
  };
  std::vector<uint32_t> suspects(boundary.triangles.size());
  std::iota(suspects.begin(), suspects.end(), 0);
  // Irregular numbers, so that no symmetry leads a ray through an edge.
  for (const Vec2 place :
       {generic_barycentrics(), Vec2{0.0213, 0.0371}, Vec2{0.9413, 0.0271}, Vec2{0.0313, 0.9471}}) {
    if (suspects.empty()) return;
    std::vector<WindingRay> rays;
    rays.reserve(suspects.size());
    for (const uint32_t piece : suspects) {
      const auto [a, b, c] = boundary.triangles[piece];
      const Facet source = facet_of(input.view(), size_t{boundary.sources[piece]});
      const Vec3 step = source.normal() * (boundary.is_reversed[piece] ? -gap : gap);
      const Facet facet{position_of(a), position_of(b), position_of(c)};
      rays.push_back({facet.at(place) + step, 0, kNone, ProjectionAxis::of(source).axis});
    }
    const RayTallies tallies = searches.cast(rays, input.operands);
    size_t count = 0;
    for (size_t ray = 0; ray < rays.size(); ++ray) {
      if (tallies.by_ray[ray].winding != 0 && tallies.by_ray[ray].doubtful == 0)
        suspects[count++] = suspects[ray];
    }
    suspects.resize(count);
  }
  size_t count = 0;
  for (uint32_t piece = 0; piece < boundary.triangles.size(); ++piece) {
    if (std::ranges::binary_search(suspects, piece)) continue;
    boundary.triangles[count] = boundary.triangles[piece];
    boundary.is_reversed[count] = boundary.is_reversed[piece];
    boundary.sources[count++] = boundary.sources[piece];
  }
  boundary.triangles.resize(count);
  boundary.sources.resize(count);
  boundary.is_reversed.resize(count);
  boundary.is_whole = boundary.is_whole && suspects.empty();
}

}  // namespace meshgauge
