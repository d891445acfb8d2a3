#include "cli/cad/slivers.h"

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace meshgauge::cad {
namespace {

using Corners = std::array<Index, 3>;

// Its least height.
double width_of(const Corners& corners, std::span<const gp_XYZ> positions) {
  const gp_XYZ one = positions[corners[1]] - positions[corners[0]];
  const gp_XYZ other = positions[corners[2]] - positions[corners[0]];
  const double longest = std::max({one.Modulus(), other.Modulus(), (one - other).Modulus()});
  return longest > 0 ? one.CrossMagnitude(other) / longest : 0;
}

// Clips the ear with the shortest new edge first, which zips a crack up from its ends. Empty if it fails.
std::vector<Corners> zipped(std::vector<Index> loop, double width, std::span<const gp_XYZ> positions,
                            std::set<Segment>& edges) {
  constexpr size_t kLongestLoop = 2000;
  std::vector<Corners> fill;
  while (loop.size() >= 3 && loop.size() <= kLongestLoop) {
    const auto ear_at = [&](size_t tip) {
      return Corners{loop[(tip + loop.size() - 1) % loop.size()], loop[tip], loop[(tip + 1) % loop.size()]};
    };
    double shortest = std::numeric_limits<double>::infinity();
    size_t best = loop.size();
    for (size_t tip = 0; tip < loop.size(); ++tip) {
      const Corners ear = ear_at(tip);
      const double length = (positions[ear[0]] - positions[ear[2]]).Modulus();
      const bool is_new = loop.size() == 3 || !edges.contains(segment(ear[0], ear[2]));
      if (length < shortest && is_new && width_of(ear, positions) <= width)
        std::tie(shortest, best) = std::pair(length, tip);
    }
    if (best == loop.size()) return {};
    const Corners ear = fill.emplace_back(ear_at(best));
    edges.insert(segment(ear[0], ear[2]));
    loop.erase(loop.begin() + static_cast<std::ptrdiff_t>(best));
  }
  return fill;
}

}  // namespace

void fill_slivers(std::span<const Segment> open, double width, PartMesh& mesh) {
  std::multimap<Index, Index> next;  // As a fill would run.
  std::set<Segment> edges;
  for (const Corners& corners : mesh.triangles) {
    for (size_t side = 0; side < 3; ++side) {
      const Segment edge = segment(corners.at(side), corners.at((side + 1) % 3));
      edges.insert(edge);
      if (std::ranges::binary_search(open, edge)) next.emplace(corners.at((side + 1) % 3), corners.at(side));
    }
  }
  // A walk that comes back to one of its vertices has closed a loop.
  std::vector<Index> walk;
  while (!next.empty()) {
    const auto step = walk.empty() ? next.begin() : next.find(walk.back());
    if (step == next.end()) {
      walk.clear();
      continue;
    }
    if (walk.empty()) walk.push_back(step->first);
    const Index to = next.extract(step).mapped();
    const auto start = std::ranges::find(walk, to);
    if (start != walk.end()) {
      std::ranges::copy(zipped({start, walk.end()}, width, mesh.positions, edges),
                        std::back_inserter(mesh.triangles));
      walk.erase(start, walk.end());
    }
    walk.push_back(to);
  }
}

}  // namespace meshgauge::cad
