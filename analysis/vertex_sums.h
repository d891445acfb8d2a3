// For each vertex, a sum over its corners in their order.
//
// A Rule has a Total, add(corner, total), and finish(vertex, total, used), which stores the result and
// returns whether to count the vertex.
#pragma once

#include <utility>

#include "analysis/reduce_by_key.h"
#include "analysis/stars.h"

namespace meshgauge {

struct VertexSumCounts {
  uint64_t counted = 0;
  uint64_t hubs = 0;

  MG_HD void merge(const VertexSumCounts& other) {
    counted += other.counted;
    hubs += other.hubs;
  }
};

template <class Rule>
struct SumStars {
  using Total = VertexSumCounts;
  static constexpr const char* kName = Rule::kName;
  Rule rule;
  StarLinks stars;
  uint8_t* is_hub;

  MG_HD void operator()(size_t vertex, VertexSumCounts& counts) const {
    Star star;
    stars.gather(vertex, star);
    is_hub[vertex] = star.is_hub ? 1 : 0;
    if (star.is_hub) {
      ++counts.hubs;
      return;
    }
    typename Rule::Total total{};
    for (unsigned index = 0; index < star.size; ++index) rule.add(star[index], total);
    counts.counted += rule.finish(vertex, total, star.size > 0) ? 1 : 0;
  }
};

template <class View>
struct ListHubCorners {
  using Total = Count;
  static constexpr const char* kName = "list_hub_corners";
  View mesh;
  const uint8_t* is_hub;
  uint64_t* vertices = nullptr;
  uint32_t* corners = nullptr;

  MG_HD void operator()(size_t index, Count& count) const {
    const Triangle triangle = mesh.triangle(index);
    if (!triangle.collapsed()) count.value += is_hub[triangle.a] + is_hub[triangle.b] + is_hub[triangle.c];
  }
  MG_HD void emit(size_t index, Count before) const {
    const Triangle triangle = mesh.triangle(index);
    if (triangle.collapsed()) return;
    for (uint32_t side = 0; side < 3; ++side) {
      if (is_hub[triangle[side]] == 0) continue;
      vertices[before.value] = triangle[side];
      corners[before.value++] = corner_of(index, side);
    }
  }
};

template <class Rule>
struct SumHubCorners {
  using Total = typename Rule::Total;
  static constexpr const char* kName = "sum_hubs";
  Rule rule;

  MG_HD void operator()(size_t corner, Total& total) const { rule.add(static_cast<uint32_t>(corner), total); }
};

template <class Rule>
struct FinishHubs {
  using Total = Count;
  static constexpr const char* kName = "finish_hubs";
  Rule rule;
  const uint64_t* vertices;
  const typename Rule::Total* totals;

  MG_HD void operator()(size_t hub, Count& counted) const {
    counted.value += rule.finish(vertices[hub], totals[hub], true) ? 1 : 0;
  }
};

// Returns how many vertices the rule counted.
template <class Executor, class View, class Rule>
uint64_t sum_at_vertices(Executor& executor, const View& mesh, StarLinks stars, const Rule& rule) {
  auto is_hub = executor.template allocate<uint8_t>(mesh.vertex_count);
  const VertexSumCounts counts =
      executor.reduce(mesh.vertex_count, SumStars<Rule>{rule, stars, is_hub.data()});
  if (counts.hubs == 0) return counts.counted;

  const auto tally = executor.tally(mesh.triangle_count, ListHubCorners<View>{mesh, is_hub.data()});
  auto vertices = executor.template allocate<uint64_t>(tally.total.value);
  auto corners = executor.template allocate<uint32_t>(tally.total.value);
  executor.emit(tally, ListHubCorners<View>{mesh, is_hub.data(), vertices.data(), corners.data()});
  const auto hubs = reduce_by_key(executor, std::move(vertices), std::move(corners),
                                  bits_for(mesh.vertex_count), SumHubCorners<Rule>{rule});
  return counts.counted +
         executor.reduce(hubs.keys.size(), FinishHubs<Rule>{rule, hubs.keys.data(), hubs.totals.data()})
             .value;
}

}  // namespace meshgauge
