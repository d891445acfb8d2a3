// Caps each boundary loop with triangles, so that the surface is closed. Caps may fold and intersect
// anything: they only serve to split the winding number into an integer and a remainder.
#pragma once

#include "algorithms/solid/flaws.h"
#include "algorithms/solid/mend/boundary_edges.h"
#include "algorithms/solid/mend/editable.h"
#include "core/exec/reduce_by_key.h"
#include "core/exec/slow_items.h"

namespace meshgauge {

struct KeyBoundaryEdges {
  static constexpr const char* kName = "key_boundary_edges";
  const BoundaryEdge* boundary_edges;
  uint64_t* starts;
  uint64_t* ends;

  MG_HD void operator()(size_t edge) const {
    starts[edge] = boundary_edges[edge].from;
    ends[edge] = boundary_edges[edge].to;
  }
};

// What an edge knows of a stretch of its loop, from itself on.
struct LoopStretch {
  uint32_t beyond;  // The edge after it.
  uint32_t leader;  // Its least edge.
  uint32_t steps;   // To that.
};

// The n-th edge to arrive at a vertex goes on with the n-th to leave it.
struct LinkBoundaryEdges {
  static constexpr const char* kName = "link_boundary_edges";
  const uint32_t* by_start;
  const uint32_t* by_end;
  uint32_t* nexts;
  LoopStretch* stretches;

  MG_HD void operator()(size_t place) const {
    nexts[by_end[place]] = by_start[place];
    stretches[by_end[place]] = {by_start[place], by_end[place], 0};
  }
};

// One round of list ranking by Wyllie's pointer jumping. Counts the edges that found a new leader.
struct JumpPointers {
  using Total = Count;
  static constexpr const char* kName = "rank_boundary_edges";
  const LoopStretch* stretches;
  uint32_t length;
  LoopStretch* doubled;

  MG_HD void operator()(size_t edge, Count& changed) const {
    const LoopStretch own = stretches[edge];
    const LoopStretch next = stretches[own.beyond];
    const bool is_news = next.leader < own.leader;
    doubled[edge] = {next.beyond, lesser(own.leader, next.leader), is_news ? length + next.steps : own.steps};
    changed.value += is_news ? 1 : 0;
  }
};

struct SizeLoops {
  static constexpr const char* kName = "size_loops";
  const LoopStretch* loops;
  const uint32_t* nexts;
  uint32_t* sizes;  // By leader, and 0 for other edges.
  uint64_t* leaders;

  MG_HD void operator()(size_t edge) const {
    sizes[edge] = loops[edge].leader == edge ? loops[nexts[edge]].steps + 1 : 0;
    leaders[edge] = loops[edge].leader;
  }
};

// Steps count down along a loop, so this lists each loop backwards, which is the way that its cap must run.
struct ListLoopVertices {
  static constexpr const char* kName = "list_loops";
  const BoundaryEdge* boundary_edges;
  const LoopStretch* loops;
  const uint32_t* starts;
  uint32_t* vertices;

  MG_HD void operator()(size_t edge) const {
    vertices[starts[loops[edge].leader] + loops[edge].steps] = boundary_edges[edge].from;
  }
};

// Cuts off every second vertex of a loop, then every second of the rest, and so on. Unlike those of a fan,
// most such triangles are small. Each loop leaves two of its slots collapsed.
struct WriteCaps {
  static constexpr const char* kName = "write_caps";
  const LoopStretch* loops;
  const uint32_t* sizes;
  const uint32_t* starts;
  const uint32_t* vertices;
  Triangle* caps;

  MG_HD void operator()(size_t edge) const {
    const uint32_t* loop = vertices + starts[loops[edge].leader];
    const uint32_t place = loops[edge].steps;
    const uint32_t reach = place & (0 - place);
    caps[edge] = {loop[place - reach], loop[place],
                  loop[lesser(place + reach, sizes[loops[edge].leader] - 1)]};
  }
};

struct CapTotal {
  Box box;
  Vec3 scaled_normal{};

  MG_HD void merge(const CapTotal& other) {
    box.merge(other.box);
    scaled_normal += other.scaled_normal;
  }
};

struct SumCaps {
  using Total = CapTotal;
  static constexpr const char* kName = "sum_caps";
  PackedView caps;

  MG_HD void operator()(size_t cap, CapTotal& total) const {
    const Facet facet = facet_of(caps, cap);
    total.merge({facet.bounds(), facet.scaled_normal()});
  }
};

struct CountHoles {
  using Total = Holes;
  static constexpr const char* kName = "count_holes";
  const CapTotal* caps;

  MG_HD void operator()(size_t loop, Holes& holes) const {
    const CapTotal cap = caps[loop];
    holes.merge({{1, cap.box.diagonal(), cap.box.center()}, length(cap.scaled_normal) / 2});
  }
};

// `nexts` gets the edge after each.
template <class Executor>
BufferOf<Executor, LoopStretch> trace_loops(Executor& executor,
                                            const BufferOf<Executor, BoundaryEdge>& boundary_edges,
                                            size_t vertex_count, uint32_t* nexts) {
  const size_t count = boundary_edges.size();
  auto starts = executor.template allocate<uint64_t>(count);
  auto ends = executor.template allocate<uint64_t>(count);
  auto by_start = numbered(executor, count);
  auto by_end = numbered(executor, count);
  executor.for_each(count, KeyBoundaryEdges{boundary_edges.data(), starts.data(), ends.data()});
  executor.sort(starts, by_start, bits_for(vertex_count));
  executor.sort(ends, by_end, bits_for(vertex_count));
  auto stretches = executor.template allocate<LoopStretch>(count);
  auto doubled = executor.template allocate<LoopStretch>(count);
  executor.for_each(count, LinkBoundaryEdges{by_start.data(), by_end.data(), nexts, stretches.data()});
  for (uint32_t length = 1;
       executor.reduce(count, JumpPointers{stretches.data(), length, doubled.data()}).value > 0;
       length *= 2) {
    std::swap(stretches, doubled);
  }
  return stretches;
}

// The triangles from `first` on.
inline PackedView triangles_from(PackedView mesh, size_t first) {
  mesh.triangles += first;
  mesh.triangle_count -= first;
  return mesh;
}

// The caps come after the surface's own triangles.
template <class Executor>
Holes add_caps(EditableSurface<Executor>& surface) {
  const auto boundary_edges = list_boundary_edges(*surface);
  if (boundary_edges.empty()) return {};
  Executor& executor = surface->executor();
  const size_t count = boundary_edges.size();
  const size_t first_cap = surface->view().triangle_count;
  auto nexts = executor.template allocate<uint32_t>(count);
  const auto loops = trace_loops(executor, boundary_edges, surface->view().vertex_count, nexts.data());
  auto sizes = executor.template allocate<uint32_t>(count);
  auto leaders = executor.template allocate<uint64_t>(count);
  executor.for_each(count, SizeLoops{loops.data(), nexts.data(), sizes.data(), leaders.data()});
  const ListLayout<Executor> layout(executor, sizes);
  auto vertices = executor.template allocate<uint32_t>(count);
  executor.for_each(
      count, ListLoopVertices{boundary_edges.data(), loops.data(), layout.starts.data(), vertices.data()});
  surface.edit(count, [&](Triangle* triangles) {
    executor.for_each(count, WriteCaps{loops.data(), sizes.data(), layout.starts.data(), vertices.data(),
                                       triangles + first_cap});
  });
  const auto caps = reduce_by_key(executor, std::move(leaders), numbered(executor, count), bits_for(count),
                                  SumCaps{triangles_from(surface->view(), first_cap)});
  return executor.reduce(caps.totals.size(), CountHoles{caps.totals.data()});
}

}  // namespace meshgauge
