// Self-intersections: counts the pairs of triangles that intersect, and lists them only on request.
#pragma once

#include "algorithms/solid/flaws.h"
#include "algorithms/solid/simple_stars.h"
#include "core/exec/slow_items.h"
#include "core/geometry/triangle_intersection.h"
#include "mesh/shape_options.h"
#include "mesh/spatial/framed_mesh.h"
#include "mesh/spatial/packet.h"

namespace meshgauge {

// In the order of the BVH.
struct BoxedTriangle {
  FloatBox box;  // It overlaps nothing if the corners are collinear.
  Triangle corners;
};

struct BoxTriangles {
  static constexpr const char* kName = "box_triangles";
  FramedMesh surface;
  const uint32_t* order;
  BoxedTriangle* boxed;

  MG_HD void operator()(size_t index) const {
    prefetch_facets(surface.mesh, order, index);
    const Triangle corners = surface.mesh.triangle(order[index]);
    const Facet facet = facet_of(surface.mesh, corners);
    const Box box = facet.bounds();
    // Rounding keeps the order of coordinates, so boxes that touch still do.
    const FloatBox local = FloatBox::around({surface.frame.local(box.min), surface.frame.local(box.max)});
    boxed[index] = {is_collinear(facet) ? FloatBox{{4, 4, 4}, {-4, -4, -4}} : local, corners};
  }
};

// The triangles of a fan all reach its hub, so no box tells them apart. If the hub's star is simple, none of
// them meets another, and a search can skip a whole subtree of them.
struct HubRun {
  uint32_t hub;     // That the facet shares with the next two, or kNone.
  uint32_t number;  // It is the same for neighbours with the same hub.
};

struct FindHubRuns {
  using Total = Count;
  static constexpr const char* kName = "hub_runs";
  const BoxedTriangle* boxed;
  size_t count;
  const uint32_t* star_turns;
  HubRun* runs;

  MG_HD uint32_t hub_of(size_t facet) const {
    for (uint32_t corner = 0; corner < 3 && facet + 2 < count; ++corner) {
      const uint32_t vertex = boxed[facet].corners[corner];
      const auto has = [&](Triangle other) {
        return other.a == vertex || other.b == vertex || other.c == vertex;
      };
      if (has(boxed[facet + 1].corners) && has(boxed[facet + 2].corners) && star_turns[vertex] == 1)
        return vertex;
    }
    return kNone;
  }

  MG_HD void operator()(size_t facet, Count& ends) const {
    ends.value += hub_of(facet) != hub_of(facet + 1) ? 1 : 0;
  }
  MG_HD void emit(size_t facet, Count before) const {
    runs[facet] = {hub_of(facet), static_cast<uint32_t>(before.value)};
  }
};

struct PairTotal {
  uint64_t pairs = 0;
  uint64_t crossing = 0;
  uint64_t first = UINT64_MAX;  // The lower triangle's number in the upper half, and the higher one's below.
  uint64_t steps = 0;

  MG_HD void merge(const PairTotal& other) {
    pairs += other.pairs;
    crossing += other.crossing;
    first = lesser(first, other.first);
    steps += other.steps;
  }
};

// Room for pairs, which come in no order. Those that don't fit are left out.
struct PairList {
  uint64_t* pairs = nullptr;
  uint32_t* count = nullptr;
  size_t capacity = 0;

  MG_HD void add(uint64_t pair) const {
    if (capacity == 0 || stale_load(count) >= capacity) return;
    const uint32_t slot = atomic_add(count, 1);
    if (slot < capacity) pairs[slot] = pair;
  }
};

// Item i is the i-th packet of facets. Each looks for its pairs among the facets after it.
template <bool kUsesOrientedBoxes>
struct FindIntersectingPairs {
  using Total = PairTotal;
  static constexpr const char* kName = "intersections";
  static constexpr uint64_t kStepsPerTest = 8;
  FramedMesh surface;
  Bvh bvh;
  const BoxedTriangle* boxed;
  const uint32_t* star_turns;
  double min_crossing_depth;
  uint32_t* is_intersecting;
  PairList list;
  const HubRun* hub_runs;  // Only with oriented boxes.

  struct Slabs {
    SlabbedFacet of_lane[kUsesOrientedBoxes ? Packet::kSize : 1];
  };

  MG_HD void fill(uint32_t first, Packet& packet, Slabs& slabs) const {
    const auto if_simple = [&](uint32_t vertex) { return star_turns[vertex] == 1 ? vertex : kNone; };
    for (uint32_t lane = 0; lane < Packet::kSize; ++lane) {
      const BoxedTriangle& own = boxed[lesser(first + lane, bvh.size - 1)];
      packet.set(lane, own.box,
                 {if_simple(own.corners.a), if_simple(own.corners.b), if_simple(own.corners.c)});
      if constexpr (kUsesOrientedBoxes)
        slabs.of_lane[lane] = SlabbedFacet::of(surface.frame.local(facet_of(surface.mesh, own.corners)));
    }
  }

  // The oriented boxes' own margin covers the rounding of the slabs.
  MG_HD uint32_t lanes_within(uint32_t oriented, const Slabs& slabs, uint32_t lanes, uint64_t& steps) const {
    for (uint32_t rest = oriented == kNone ? 0 : lanes; rest != 0; rest &= rest - 1, steps += 2) {
      const int lane = trailing_zeros(rest);
      if (slabs.of_lane[lane].misses(bvh.oriented_boxes[oriented])) lanes ^= 1U << lane;
    }
    return lanes;
  }

  // For a subtree of these facets.
  MG_HD uint32_t lanes_off_hub(const Packet& packet, uint32_t first, uint32_t last, uint32_t lanes) const {
    const HubRun run = hub_runs[first];
    if (lanes == 0 || run.hub == kNone || run.number != hub_runs[last].number) return lanes;
    return lanes & ~packet.with_a_vertex_of({run.hub, run.hub, run.hub});
  }

  MG_HD_CALLED void test(uint32_t one, uint32_t other, PairTotal& total) const {
    const Facet facet = facet_of(surface.mesh, boxed[one].corners);
    const Facet other_facet = facet_of(surface.mesh, boxed[other].corners);
    total.steps += kStepsPerTest;
    if (!is_intersecting_pair(facet, boxed[one].corners, other_facet, boxed[other].corners)) return;
    const uint32_t low = lesser(bvh.triangles[one], bvh.triangles[other]);
    const uint32_t high = greater(bvh.triangles[one], bvh.triangles[other]);
    const bool crosses = pass_through_each_other(facet, other_facet, min_crossing_depth);
    const uint32_t marks = crosses ? kTouchesAnother | kCrossesAnother : kTouchesAnother;
    atomic_or(is_intersecting + low, marks);
    atomic_or(is_intersecting + high, marks);
    list.add(uint64_t{low} << 32 | high);
    total.merge({1, crosses ? 1U : 0U, uint64_t{low} << 32 | high, 4 * kStepsPerTest});
  }

  // A subtree, and the facets of the packet that may meet it.
  struct Pending {
    Bvh::Link link;
    uint32_t lanes;
  };

  // The first and the last facet of each pending node.
  struct Spans {
    uint32_t first[kUsesOrientedBoxes ? Bvh::kDeepest + 2 : 1];
    uint32_t last[kUsesOrientedBoxes ? Bvh::kDeepest + 2 : 1];
  };

  MG_HD void test_leaf(const Packet& packet, uint32_t first, Pending leaf, PairTotal& total) const {
    const auto lanes_near = [&](uint32_t other) {
      const uint32_t earlier = (1U << lesser(greater(other, first) - first, uint32_t{Packet::kSize})) - 1;
      return leaf.lanes & earlier & packet.overlapping(boxed[other].box) &
             ~packet.with_a_vertex_of(boxed[other].corners);
    };
    static_assert(Bvh::kLeafFacets == 2);
    const uint32_t of_second = lanes_near(leaf.link.first + leaf.link.count - 1) * (leaf.link.count - 1);
    for (uint32_t near = lanes_near(leaf.link.first) | of_second << Packet::kSize; near != 0;
         near &= near - 1) {
      const uint32_t bit = trailing_zeros(near);
      test(first + bit % Packet::kSize, leaf.link.first + bit / Packet::kSize, total);
    }
  }

  // No branch here could be foreseen, so each child is written to both lists, and counted in at most one.
  MG_HD void operator()(size_t item, PairTotal& total) const {
    constexpr uint32_t kLeavesAtOnce = 32;
    const auto first = static_cast<uint32_t>(item * Packet::kSize);
    Packet packet;
    Slabs slabs;
    fill(first, packet, slabs);
    Pending nodes[Bvh::kDeepest + 2];
    Pending leaves[kLeavesAtOnce + 2];
    uint32_t node_count = 0;
    uint32_t leaf_count = 0;
    Spans spans;
    const auto add = [&](Pending child, uint32_t first_facet, uint32_t last_facet) {
      if constexpr (kUsesOrientedBoxes) {
        child.lanes = lanes_off_hub(packet, first_facet, last_facet, child.lanes);
        spans.first[node_count] = first_facet;
        spans.last[node_count] = last_facet;
      }
      prefetch(child.link.count == 0 ? static_cast<const void*>(bvh.nodes + child.link.first)
                                     : boxed + child.link.first);
      nodes[node_count] = leaves[leaf_count] = child;
      node_count += static_cast<uint32_t>(child.lanes != 0) & static_cast<uint32_t>(child.link.count == 0);
      leaf_count += static_cast<uint32_t>(child.lanes != 0) & static_cast<uint32_t>(child.link.count != 0);
    };
    add({bvh.root(), (1U << Packet::kSize) - 1}, 0, bvh.size - 1);
    uint64_t steps = 0;
    while (node_count + leaf_count > 0) {
      for (; node_count > 0 && leaf_count < kLeavesAtOnce; ++steps) {
        const Pending parent = nodes[--node_count];
        const Bvh::Node& node = bvh.nodes[parent.link.first];
        // The second child is numbered as its first facet is, so that tells where the first child ends.
        uint32_t left = parent.lanes * static_cast<uint32_t>(node.children[1].first > first) &
                        packet.overlapping(node.boxes[0]);
        uint32_t right = parent.lanes & packet.overlapping(node.boxes[1]);
        uint32_t first_facet = 0;
        uint32_t last_facet = 0;
        if constexpr (kUsesOrientedBoxes) {
          first_facet = spans.first[node_count];
          last_facet = spans.last[node_count];
          left = lanes_within(bvh.oriented_number(parent.link.first, 0), slabs, left, steps);
          right = lanes_within(bvh.oriented_number(parent.link.first, 1), slabs, right, steps);
        }
        add({node.children[0], left}, first_facet, node.children[1].first - 1);
        add({node.children[1], right}, node.children[1].first, last_facet);
      }
      for (; leaf_count > 0; ++steps) test_leaf(packet, first, leaves[--leaf_count], total);
    }
    total.steps += steps;
  }
};

struct SumIntersectingAreas {
  using Total = Series;
  static constexpr const char* kName = "intersecting_areas";
  PackedView mesh;
  const uint32_t* is_intersecting;

  MG_HD void operator()(size_t triangle, Series& areas) const {
    if (is_intersecting[triangle] != 0) areas.add(facet_of(mesh, triangle).area());
  }
};

template <class Executor>
struct Intersections {
  std::optional<PairTotal> total;                // None past the limit on work.
  BufferOf<Executor, uint32_t> is_intersecting;  // By triangle, as in flaws.h. All 0 past that limit.

  bool are_ruled_out() const { return total && total->pairs == 0; }
  bool may_cross() const { return !total || total->crossing > 0; }
};

// Equal positions must have equal numbers.
template <class Executor>
Intersections<Executor> find_intersections(Surface<Executor>& surface, const UnitFrame& frame,
                                           PairList list = {}) {
  Executor& executor = surface.executor();
  const size_t count = surface.view().triangle_count;
  if (count == 0) return {PairTotal()};
  const FramedMesh framed{surface.view(), frame};
  const auto star_turns = count_star_turns(surface);
  const Bvh aabb_bvh = surface.mesh_bvh(frame, BvhDetail::kAabbsOnly).bvh;
  auto boxed = executor.template allocate<BoxedTriangle>(count);
  executor.for_each(count, BoxTriangles{framed, aabb_bvh.triangles, boxed.data()});

  Intersections<Executor> found{std::nullopt, executor.template filled<uint32_t>(count, 0)};
  const size_t packets = divide_up(count, Packet::kSize);
  const double depth = kRoundingShare * surface.surface_box().diagonal();
  const auto search = [&]<bool kUsesOrientedBoxes>(const Bvh& bvh, double budget) {
    FindIntersectingPairs<kUsesOrientedBoxes> find{
        framed, bvh, boxed.data(), star_turns.data(), depth, found.is_intersecting.data()};
    auto hub_runs = executor.template allocate<HubRun>(kUsesOrientedBoxes ? count : 0);
    if constexpr (kUsesOrientedBoxes) {
      const FindHubRuns find_runs{boxed.data(), count, star_turns.data(), hub_runs.data()};
      executor.emit(executor.scan(count, find_runs), find_runs);
      find.hub_runs = hub_runs.data();
    }
    if (would_exceed(executor, packets, find, budget)) return false;
    find.list = list;
    found.total = reduce_slow(executor, packets, find);
    return true;
  };
  // Oriented boxes are worth building only where AABBs overlap a lot. Both trees order the facets alike.
  const double oriented_cost = 1e6 + 150 * static_cast<double>(count);
  if (!search.template operator()<false>(aabb_bvh, oriented_cost) &&
      !search.template operator()<true>(surface.mesh_bvh(frame).bvh, limits::search_steps(count))) {
    found.is_intersecting = executor.template filled<uint32_t>(count, 0);
  }
  return found;
}

}  // namespace meshgauge
