// The flat regions of a BVH's facets, in an executor's memory, with a BVH of their outlines.
#pragma once

#include <optional>

#include "algorithms/distance/flat_regions.h"
#include "core/geometry/hash.h"
#include "mesh/spatial/bvh_build.h"

namespace meshgauge {

struct FlatRegionsView {
  const uint32_t* region_of_facet = nullptr;  // Null if there are no regions.
  const Slab* slabs = nullptr;
  const uint32_t* region_of_edge = nullptr;
  Bvh outlines{};  // Each facet is an edge from a to b.
  double widest_crack = 0;

  MG_HD uint32_t region_of(uint32_t facet) const {
    return region_of_facet == nullptr ? kNone : region_of_facet[facet];
  }
};

// Edges are matched by position, so that seams and unwelded files don't break a region up.
struct FacetEdges {
  const Facet* facets;

  MG_HD Vec3 from(uint32_t half_edge) const { return facets[half_edge / 3].corner(half_edge % 3); }
  MG_HD Vec3 to(uint32_t half_edge) const { return from(next_corner(half_edge)); }
  MG_HD bool are_same(uint32_t one, uint32_t other) const {
    return (from(one) == to(other) && to(one) == from(other)) ||
           (from(one) == from(other) && to(one) == to(other));
  }
};

struct HashEdges {
  static constexpr const char* kName = "hash_edges";
  static constexpr int kBits = 48;
  FacetEdges edges;
  uint64_t* hashes;

  MG_HD void operator()(size_t item) const {
    const auto half_edge = static_cast<uint32_t>(item);
    hashes[item] =
        (hash_position(edges.from(half_edge)) + hash_position(edges.to(half_edge))) >> (64 - kBits);
  }
};

// Links each run of equal hashes into a ring, which a collision breaks.
struct LinkSameEdges {
  static constexpr const char* kName = "link_same_edges";
  FacetEdges edges;
  const uint64_t* hashes;
  const uint32_t* half_edges;
  size_t count;
  uint32_t* same_edge;

  MG_HD void operator()(size_t entry) const {
    const size_t next = entry > 0 && hashes[entry - 1] == hashes[entry]
                            ? entry - 1
                            : end_of_run(hashes, entry, count, hashes[entry]) - 1;
    const bool is_same = edges.are_same(half_edges[entry], half_edges[next]);
    same_edge[half_edges[entry]] = is_same ? half_edges[next] : kNone;
  }
};

template <class Executor>
class BuiltFlatRegions {
 public:
  BuiltFlatRegions(Executor& executor, const Bvh& surface, double tolerance) {
    const HostBuffer<uint32_t> same_edge = match_edges(executor, surface);
    FlatRegions regions =
        find_flat_regions(executor.download(surface.facets, surface.size), same_edge, tolerance);
    if (regions.region_of_edge.empty()) return;
    build_outlines(executor, std::move(regions.outline_ends));
    region_of_facet_ = executor.adopt(std::move(regions.region_of_facet));
    widest_crack_ = regions.widest_crack;
    slabs_ = executor.adopt(std::move(regions.slabs));
    region_of_edge_ = executor.adopt(std::move(regions.region_of_edge));
  }

  FlatRegionsView view() const {
    if (!outlines_) return {};
    return {region_of_facet_.data(), slabs_.data(), region_of_edge_.data(), outlines_->view(), widest_crack_};
  }

 private:
  static HostBuffer<uint32_t> match_edges(Executor& executor, const Bvh& surface) {
    const size_t count = 3 * size_t{surface.size};
    const FacetEdges edges{surface.facets};
    auto hashes = executor.template allocate<uint64_t>(count);
    auto half_edges = numbered(executor, count);
    executor.for_each(count, HashEdges{edges, hashes.data()});
    executor.sort(hashes, half_edges, HashEdges::kBits);
    auto same_edge = executor.template allocate<uint32_t>(count);
    executor.for_each(count, LinkSameEdges{edges, hashes.data(), half_edges.data(), count, same_edge.data()});
    return executor.download(same_edge.data(), count);
  }

  void build_outlines(Executor& executor, HostBuffer<Vec3> ends) {
    Box box;
    for (const Vec3 end : ends) box.add(end);
    HostBuffer<Triangle> segments;
    for (uint32_t end = 0; end < ends.size(); end += 2) segments.push_back({end, end + 1, end + 1});
    const auto positions = executor.adopt(std::move(ends));
    const auto triangles = executor.adopt(std::move(segments));
    outlines_.emplace(executor,
                      PackedView{positions.data(), triangles.data(), positions.size(), triangles.size()}, box,
                      UnitFrame{{}, 1}, BvhDetail::kFull);
  }

  BufferOf<Executor, uint32_t> region_of_facet_;
  BufferOf<Executor, Slab> slabs_;
  BufferOf<Executor, uint32_t> region_of_edge_;
  std::optional<BuiltBvh<Executor>> outlines_;
  double widest_crack_ = 0;
};

}  // namespace meshgauge
