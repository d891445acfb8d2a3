// The way up that needs the least support. A part can rest only on a side of its convex hull, so those are
// what is tried.
#pragma once

#include <functional>

#include "algorithms/solid/hull/resting_poses.h"
#include "algorithms/solid/overhang.h"

namespace meshgauge {

struct WayUp {
  Vec3 up{};
  OverhangTotal total;
};

// `given` is the way that `query` has up. It stays unless another is clearly better.
template <class Executor>
WayUp find_best_way_up(const Solid<Executor>& solid, const PackedView& mesh, const ConvexHull& hull,
                       OverhangQuery query, const OverhangTotal& given) {
  constexpr size_t kSides = 24;
  constexpr size_t kFinalists = 2;
  constexpr double kLeastFooting = 0.002;  // Of its area.
  // What overhangs close above the bed costs too, and of two ways without support the steadier one wins.
  const auto cost_of = [layer =
                            greater(query.layer, 1e-4 * solid.boundary().box.diagonal())](const WayUp& way) {
    return way.total.support_volume + layer * (way.total.area - way.total.bed_area);
  };
  WayUp best{query.up, given};
  std::vector<WayUp> ways;
  query.is_rough = true;
  stage_barrier(solid.surface().executor());
  const ProbePieces<Executor> rough_probes = overhang_probes_on(solid, mesh, query);
  for (const Vec3 up : resting_directions(hull, kSides)) {
    query.up = up;
    if (dot(up, best.up) < 1 - 1e-12)
      ways.push_back({up, measure_overhang(solid, mesh, query, rough_probes).total.value()});
  }
  // On an edge or a few tips it would come loose, so such a way is tried only if no other is left.
  const auto is_steady = [least = kLeastFooting * solid.surface().areas().area()](const WayUp& way) {
    return way.total.bed_area >= least;
  };
  if (is_steady(best) || std::ranges::any_of(ways, is_steady)) std::erase_if(ways, std::not_fn(is_steady));
  std::ranges::stable_sort(ways, {}, cost_of);
  query.is_rough = false;
  stage_barrier(solid.surface().executor());
  for (const WayUp& rough : std::span(ways).first(lesser(ways.size(), kFinalists))) {
    query.up = rough.up;
    const std::optional<OverhangTotal> total = measure_overhang(solid, mesh, query).total;
    if (!total || total->support_volume > given.support_volume) continue;
    if (cost_of({query.up, *total}) < cost_of(best) - 0.02 * fabs(cost_of(best))) best = {query.up, *total};
  }
  return best;
}

}  // namespace meshgauge
