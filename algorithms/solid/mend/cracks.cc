#include "algorithms/solid/mend/cracks.h"

#include <algorithm>

#include "algorithms/solid/mend/box_index.h"
#include "core/geometry/distance.h"

namespace meshgauge {
namespace {

// The two sides of a thin wall could not.
bool could_be_joined(const Excerpt& excerpt, uint32_t one, uint32_t other) {
  const HalfedgeMesh& mesh = excerpt.mesh;
  if (excerpt.patches[one / 3] == excerpt.patches[other / 3]) return false;
  const double along = dot(normalized(mesh.along(one)), normalized(mesh.along(other)));
  return fabs(along) > 0.95 &&
         dot(mesh.facet(one / 3).normal(), mesh.facet(other / 3).normal()) * along < 0.9;
}

}  // namespace

double gap_for_cracks(const Excerpt& irregular, double closed_gap, double diagonal) {
  constexpr double kWidestShare = 1e-3;  // Of the diagonal.
  constexpr size_t kEnoughEdges = 128;
  constexpr int kMaxNeighbours = 256;
  const HalfedgeMesh& mesh = irregular.mesh;
  if (std::ranges::adjacent_find(irregular.patches, std::not_equal_to()) == irregular.patches.end()) return 0;
  std::vector<uint32_t> open;
  std::vector<Box> boxes;
  irregular.for_each_edge(irregular.marked_corners, [&](std::span<const uint32_t> edge) {
    if (edge.size() > 1) return;
    open.push_back(edge[0]);
    boxes.push_back(Facet{mesh.positions[mesh.from(edge[0])], mesh.positions[mesh.to(edge[0])],
                          mesh.positions[mesh.to(edge[0])]}
                        .bounds());
  });
  const BoxIndex index(boxes);
  std::vector<double> widths;
  double whole = 0;
  double cracked = 0;
  const size_t tried = lesser(open.size(), kEnoughEdges);
  for (size_t number = 0; number < tried; ++number) {
    const uint32_t corner = open[number * open.size() / tried];
    const double own = length(mesh.along(corner));
    const double reach = lesser(own / 16, kWidestShare * diagonal);
    const Vec3 middle = mesh.positions[mesh.from(corner)] + mesh.along(corner) / 2;
    double least = kInfinity;
    int neighbours = 0;
    index.for_each_overlapping(Box{middle, middle}.grown(reach), [&](uint32_t edge) {
      if (const uint32_t other = open[edge]; could_be_joined(irregular, corner, other)) {
        least = lesser(least, sqrt(squared_distance_to_segment(middle, mesh.positions[mesh.from(other)],
                                                               mesh.positions[mesh.to(other)])));
      }
      return ++neighbours < kMaxNeighbours;
    });
    whole += own;
    if (least > reach) continue;
    cracked += own;
    widths.push_back(least);
  }
  if (widths.empty() || 2 * cracked < whole) return 0;
  // Vertices are also apart along a crack, and a few edges lie near another by chance.
  const auto usual = widths.begin() + static_cast<ptrdiff_t>(widths.size() * 9 / 10);
  std::ranges::nth_element(widths, usual);
  return 4 * *usual > 2 * closed_gap ? 4 * *usual : 0;
}

}  // namespace meshgauge
