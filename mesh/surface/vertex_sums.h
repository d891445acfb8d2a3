// For each vertex, a sum over its corners in their order.
//
// A Rule has a `mesh`, a Total, term(facet, side), which gives the Total of one corner, and finish(vertex,
// total, used), which stores the result and returns whether to count the vertex.
#pragma once

#include <utility>

#include "core/exec/reduce_by_key.h"
#include "mesh/surface/stars.h"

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
MG_HD typename Rule::Total term_at(const Rule& rule, uint32_t corner) {
  return rule.term(facet_of(rule.mesh, corner / 3), corner % 3);
}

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
    for (unsigned index = 0; index < star.size; ++index) total.merge(term_at(rule, star[index]));
    counts.counted += rule.finish(vertex, total, star.size > 0) ? 1 : 0;
  }
};

// Gives what SumStars does, but works out each triangle once, not once for each corner.
template <class View, class Rule>
VertexSumCounts sum_by_vertex_ranges(const VertexRanges<View>& ranges, unsigned threads,
                                     const Rule& shared_rule, uint8_t* is_hub) {
  struct Sum {
    typename Rule::Total total;
    uint64_t corners;
  };
  struct alignas(128) Scratch {
    HostBuffer<Sum> sums;
    VertexSumCounts counts;
  };
  std::vector<Scratch> scratch(threads);
  ranges.run([&](VertexRange range, unsigned worker) {
    const Rule rule = shared_rule;
    scratch[worker].sums.clear();
    scratch[worker].sums.resize(range.size, {});
    Sum* sums = scratch[worker].sums.data();
    ranges.for_each_triangle(range, [&](size_t, Triangle triangle) {
      const auto add = [&](uint32_t vertex, const typename Rule::Total& term) {
        if (!range.holds(vertex)) return;
        sums[vertex - range.first].total.merge(term);
        ++sums[vertex - range.first].corners;
      };
      const Facet facet = facet_of(rule.mesh, triangle);
      add(triangle.a, rule.term(facet, 0));
      add(triangle.b, rule.term(facet, 1));
      add(triangle.c, rule.term(facet, 2));
    });
    VertexSumCounts counts;
    for (size_t own = 0; own < range.size; ++own) {
      const bool has_too_many = sums[own].corners > Star::kCapacity;
      is_hub[range.first + own] = has_too_many ? 1 : 0;
      counts.hubs += has_too_many ? 1 : 0;
      if (!has_too_many && rule.finish(range.first + own, sums[own].total, sums[own].corners > 0)) {
        ++counts.counted;
      }
    }
    scratch[worker].counts.merge(counts);
  });
  VertexSumCounts counts;
  for (const Scratch& each : scratch) counts.merge(each.counts);
  return counts;
}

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

  MG_HD void operator()(size_t corner, Total& total) const {
    total.merge(term_at(rule, static_cast<uint32_t>(corner)));
  }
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
uint64_t sum_at_vertices(Executor& executor, const View& mesh, Stars<Executor, View>& stars,
                         const Rule& rule) {
  auto is_hub = executor.template allocate<uint8_t>(mesh.vertex_count);
  VertexSumCounts counts;
  if constexpr (OnHost<Executor>) {
    counts = sum_by_vertex_ranges(stars.ranges(), executor.workers().size(), rule, is_hub.data());
  } else {
    counts = executor.reduce(mesh.vertex_count, SumStars<Rule>{rule, stars.links(), is_hub.data()});
  }
  if (counts.hubs == 0) return counts.counted;

  const auto scan = executor.scan(mesh.triangle_count, ListHubCorners<View>{mesh, is_hub.data()});
  auto vertices = executor.template allocate<uint64_t>(scan.total.value);
  auto corners = executor.template allocate<uint32_t>(scan.total.value);
  executor.emit(scan, ListHubCorners<View>{mesh, is_hub.data(), vertices.data(), corners.data()});
  const auto hubs = reduce_by_key(executor, std::move(vertices), std::move(corners),
                                  bits_for(mesh.vertex_count), SumHubCorners<Rule>{rule});
  return counts.counted +
         executor.reduce(hubs.keys.size(), FinishHubs<Rule>{rule, hubs.keys.data(), hubs.totals.data()})
             .value;
}

}  // namespace meshgauge
