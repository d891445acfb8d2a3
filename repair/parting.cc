#include "repair/parting.h"

#include <algorithm>
#include <cfloat>
#include <map>
#include <numeric>
#include <unordered_set>

#include "exec/disjoint_sets.h"
#include "geometry/hash.h"
#include "mesh/shape_options.h"
#include "repair/twins.h"

namespace meshgauge {
namespace {

using Fan = std::vector<uint32_t>;  // The corners at one vertex that twins join.

// Those of the vertices that have several.
std::map<uint32_t, std::vector<Fan>> find_shared_vertices(const Draft& draft) {
  std::vector<uint32_t> parents(draft.corner_count());
  std::iota(parents.begin(), parents.end(), 0);
  const DisjointSets fans{parents.data()};
  for (uint32_t corner = 0; corner < parents.size(); ++corner) {
    const uint32_t twin = draft.twins[corner];
    if (twin == kNone) continue;
    const bool runs_alike = draft.from(twin) == draft.from(corner);
    fans.join(corner, runs_alike ? twin : next_corner(twin));
    if (runs_alike) fans.join(next_corner(corner), next_corner(twin));
  }
  std::vector<uint32_t> counts(draft.positions.size());
  for (uint32_t corner = 0; corner < parents.size(); ++corner) {
    if (!draft.is_dropped(corner / 3) && parents[corner] == corner) ++counts[draft.from(corner)];
  }
  std::map<uint32_t, Fan> by_root;
  for (uint32_t corner = 0; corner < parents.size(); ++corner) {
    if (!draft.is_dropped(corner / 3) && counts[draft.from(corner)] > 1)
      by_root[fans.find(corner)].push_back(corner);
  }
  std::map<uint32_t, std::vector<Fan>> by_vertex;
  for (auto& [root, fan] : by_root) by_vertex[draft.from(root)].push_back(std::move(fan));
  return by_vertex;
}

// Where a fan lies from its vertex: the mean direction over its angles. It is short for a flat fan, and near
// 1 for a sharp one.
Vec3 leaning_of(const Draft& draft, const Fan& fan) {
  Vec3 sum{};
  double degrees = 0;
  for (const uint32_t corner : fan) {
    const double own = draft.facet(corner / 3).corner_degrees(corner % 3);
    sum += (normalized(draft.along(corner)) - normalized(draft.along(previous_corner(corner)))) * (own / 2);
    degrees += own;
  }
  return degrees > 0 ? sum / degrees : sum;
}

class Retreat {
 public:
  explicit Retreat(Draft& draft) : draft_(draft) {}

  // A place near the fan's vertex that no other has.
  Vec3 place_for(const Fan& fan) {
    if (taken_.empty()) survey();
    const Vec3 start = draft_.positions[draft_.from(fan[0])];
    Vec3 direction = leaning_of(draft_, fan);
    if (length(direction) < 0.1) {
      direction = {};
      for (const uint32_t corner : fan) direction += draft_.facet(corner / 3).scaled_normal() * -1;
    }
    direction = is_zero(direction) ? Vec3{0, 0, 1} : normalized(direction);
    const double rounding =
        (draft_.keeps_to_floats ? FLT_EPSILON : DBL_EPSILON) * max_component(abs_components(start));
    const double distance = greater(least_distance_, 4 * rounding);
    // Very many fans at one vertex can't each have a direction of their own, so later tries scatter.
    for (uint64_t tries = 0;; ++tries) {
      const uint64_t bits = mix(taken_.size() * kGoldenRatioBits + tries);
      const auto share = [&](int shift) { return static_cast<double>(bits >> shift & 0xFFFF) / 0x8000 - 1; };
      const Vec3 scatter = Vec3{share(0), share(16), share(32)} * (0.25 * static_cast<double>(tries));
      const Vec3 place = draft_.rounded(start + (direction + scatter) * distance);
      if (!taken_.insert(hash_position(place)).second) continue;
      draft_.farthest_retreat = greater(draft_.farthest_retreat, length(place - start));
      return place;
    }
  }

 private:
  void survey() {
    Box box;
    for (uint32_t corner = 0; corner < draft_.corner_count(); ++corner)
      box.add(draft_.positions[draft_.from(corner)]);
    least_distance_ = 4 * kRoundingShare * box.diagonal();  // Well beyond the default --gap.
    for (const Vec3 position : draft_.positions) taken_.insert(hash_position(position));
  }

  Draft& draft_;
  double least_distance_ = 0;
  std::unordered_set<uint64_t> taken_;
};

// The bluntest fan stays, since a sharp one has room behind its tip.
void part_vertices(Draft& draft, Retreat& retreat) {
  for (const auto& [vertex, fans] : find_shared_vertices(draft)) {
    std::vector<double> sharpness;
    for (const Fan& fan : fans) sharpness.push_back(length(leaning_of(draft, fan)));
    const Fan& bluntest = fans[std::ranges::min_element(sharpness) - sharpness.begin()];
    for (const Fan& fan : fans) {
      if (&fan == &bluntest) continue;
      const uint32_t own = draft.add_vertex(retreat.place_for(fan));
      for (const uint32_t corner : fan) draft.set_vertex(corner, own);
    }
  }
}

void bend_edge(Draft& draft, uint32_t corner, Retreat& retreat) {
  const uint32_t twin = draft.twins[corner];
  const uint32_t middle = draft.add_vertex(draft.positions[draft.from(corner)] + draft.along(corner) / 2);
  const uint32_t rest = draft.split(corner, middle);
  Fan fan{next_corner(corner), rest};
  if (twin != kNone) {
    const uint32_t rest_of_twin = draft.split(twin, middle);
    draft.join(corner, rest_of_twin);
    draft.join(twin, rest);
    fan.insert(fan.end(), {next_corner(twin), rest_of_twin});
  }
  draft.positions[middle] = retreat.place_for(fan);
}

// Where a surface touches itself along an edge, both ends may have a single fan. All but one of the edges
// between them then get a vertex in the middle.
void part_edges(Draft& draft, cpu::Executor& executor, Retreat& retreat) {
  std::map<uint64_t, size_t> surplus;
  for_each_edge(draft, executor, [&](std::span<const uint32_t> corners) {
    const auto edges =
        std::ranges::count_if(corners, [&](uint32_t corner) { return corner < draft.twins[corner]; });
    if (edges > 1) surplus[key_of_either_way(draft.from(corners[0]), draft.to(corners[0]))] = edges - 1;
  });
  // A split moves one other edge into a new triangle, which comes up later.
  for (uint32_t corner = 0; corner < draft.corner_count() && !surplus.empty(); ++corner) {
    const auto entry = surplus.find(key_of_either_way(draft.from(corner), draft.to(corner)));
    if (entry == surplus.end()) continue;
    bend_edge(draft, corner, retreat);
    if (--entry->second == 0) surplus.erase(entry);
  }
}

}  // namespace

uint64_t part_bodies(Draft& draft, cpu::Executor& executor) {
  const size_t before = draft.positions.size();
  Retreat retreat(draft);
  part_vertices(draft, retreat);
  part_edges(draft, executor, retreat);
  return draft.positions.size() - before;
}

}  // namespace meshgauge
