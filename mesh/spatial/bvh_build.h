// Builds a BVH as a radix tree over Morton codes (Karras, "Maximizing parallelism in the construction of
// BVHs, octrees, and k-d trees", 2012), and gives bundles of slivers and stacks of facets oriented boxes too.
#pragma once

#include "core/exec/select.h"
#include "mesh/spatial/bvh.h"
#include "mesh/spatial/unit_frame.h"
#include "mesh/view.h"

namespace meshgauge {

struct WriteMortonCodes {
  static constexpr const char* kName = "morton_codes";
  static constexpr int kBits = 63;
  PackedView mesh;
  Vec3 corner;
  double cells_per_unit;
  uint64_t* codes;

  // Puts two zeros after each of the low 21 bits.
  static MG_HD uint64_t spread(double cell) {
    auto bits = static_cast<uint64_t>(clamped(cell, 0.0, 2097151.0));
    bits = (bits | bits << 32) & 0x001F00000000FFFF;
    bits = (bits | bits << 16) & 0x001F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
  }

  static MG_HD uint64_t code_of(Vec3 cell) {
    return spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z);
  }

  MG_HD void operator()(size_t triangle) const {
    codes[triangle] = code_of((facet_of(mesh, triangle).bounds().center() - corner) * cells_per_unit);
  }
};

// Sorts the numbers of all triangles along the Morton curve through `box`, and returns their codes.
template <class Executor>
BufferOf<Executor, uint64_t> sort_by_morton_code(Executor& executor, const PackedView& mesh, const Box& box,
                                                 BufferOf<Executor, uint32_t>& order) {
  const double longest = max_component(box.size());
  auto codes = executor.template allocate<uint64_t>(mesh.triangle_count);
  executor.for_each(codes.size(),
                    WriteMortonCodes{mesh, box.min, longest > 1e-200 ? 0x1p21 / longest : 0, codes.data()});
  executor.sort(codes, order, WriteMortonCodes::kBits);
  return codes;
}

// What an AABB-only tree needs to know of a run of facets.
struct BoxRun {
  static constexpr bool kIsFull = false;
  FloatBox box;

  MG_HD void merge(const BoxRun& other) { box.merge(other.box); }
};

// What the full tree needs.
struct FacetRun {
  static constexpr bool kIsFull = true;
  FloatBox box;
  float area;
  float sliver_length;  // Of the longest sliver; 0 if there is none.
  uint32_t sliver;      // Or else the first facet.

  MG_HD void merge(const FacetRun& other) {
    box.merge(other.box);
    area += other.area;
    if (other.sliver_length <= sliver_length) return;
    sliver_length = other.sliver_length;
    sliver = other.sliver;
  }

  // About how many layers of facets lie on each other in the box.
  MG_HD double layers() const {
    const Vec3 size = box.widened().size();
    return area / (size.x * size.y + size.y * size.z + size.z * size.x);
  }

  // The facet that an oriented box should follow, or kNone. Slivers that are short beside the box do no harm.
  MG_HD uint32_t guide(bool follows_layers) const {
    const bool has_long_sliver = 4 * sliver_length > box.widened().diagonal();
    return has_long_sliver || (follows_layers && layers() > 0.25) ? sliver : kNone;
  }
};

// The runs form a segment tree: facet i has run size + i, and run j covers runs 2j and 2j + 1.
template <class Run>
struct PlaceFacets {
  static constexpr const char* kName = "place_facets";
  PackedView mesh;
  UnitFrame frame;
  const uint32_t* order;
  Facet* facets;  // Only for the full tree.
  Run* runs;

  MG_HD void operator()(size_t index) const {
    prefetch_facets(mesh, order, index);
    const Facet facet = frame.local(facet_of(mesh, order[index]));
    Run run{FloatBox::around(facet.bounds())};
    if constexpr (Run::kIsFull) {
      facets[index] = facet;
      run.area = static_cast<float>(facet.area());
      run.sliver_length = static_cast<float>(facet.is_sliver() ? sqrt(facet.squared_longest_edge()) : 0);
      run.sliver = static_cast<uint32_t>(index);
    }
    runs[mesh.triangle_count + index] = run;
  }
};

template <class Run>
struct MergeRunPairs {
  static constexpr const char* kName = "merge_boxes";
  Run* runs;
  size_t first;

  MG_HD void operator()(size_t item) const {
    Run run = runs[2 * (first + item)];
    run.merge(runs[2 * (first + item) + 1]);
    runs[first + item] = run;
  }
};

// Fills in such a tree from its `size` leaves. Its root is run 1.
template <class Executor, class Run>
void merge_runs(Executor& executor, Run* runs, size_t size) {
  constexpr int kMaxLevels = 32;
  skip_steps(executor, kMaxLevels - (size > 1 ? bits_for(size) : 0));
  for (size_t end = size; end > 1; end = divide_up(end, 2)) {
    executor.for_each(end - divide_up(end, 2), MergeRunPairs<Run>{runs, divide_up(end, 2)});
  }
}

// Each node finds its own range and boxes, so none waits for another.
template <class Run>
struct BuildNodes {
  static constexpr const char* kName = "build_bvh";
  const uint64_t* codes;
  const Run* runs;
  int64_t size;
  Bvh::Node* nodes;
  uint32_t* guides;  // For each child. May be null.
  bool follows_layers;

  // Equal codes go on with their indices.
  MG_HD int common_prefix(int64_t a, int64_t b) const {
    if (b < 0 || b >= size) return -1;
    if (a == b) return 128;
    return codes[a] != codes[b] ? leading_zeros(codes[a] ^ codes[b]) : 64 + leading_zeros(a ^ b);
  }

  // How far from `start` the codes share more than `prefix` bits with it.
  MG_HD int64_t extent(int64_t start, int64_t direction, int prefix) const {
    const auto shares = [&](size_t steps) {
      return common_prefix(start, start + direction * static_cast<int64_t>(steps)) > prefix;
    };
    size_t beyond = 1;
    while (shares(beyond)) beyond *= 2;
    return static_cast<int64_t>(partition_point(beyond / 2, beyond, shares)) - 1;
  }

  MG_HD Run run_of(int64_t first, int64_t last) const {
    Run run = runs[size + first];
    for (int64_t low = size + first + 1, high = size + last + 1; low < high; low /= 2, high /= 2) {
      if (low % 2 == 1) run.merge(runs[low++]);
      if (high % 2 == 1) run.merge(runs[--high]);
    }
    return run;
  }

  static MG_HD Bvh::Link link_to(int64_t node, int64_t first, int64_t last) {
    const auto count = static_cast<uint32_t>(last - first + 1);
    return count <= Bvh::kLeafFacets ? Bvh::Link{static_cast<uint32_t>(first), count}
                                     : Bvh::Link{static_cast<uint32_t>(node), 0};
  }

  MG_HD void operator()(size_t item) const {
    const auto own = static_cast<int64_t>(item);
    const int64_t direction = common_prefix(own, own + 1) > common_prefix(own, own - 1) ? 1 : -1;
    const int64_t other = own + direction * extent(own, direction, common_prefix(own, own - direction));
    const int64_t first = lesser(own, other);
    const int64_t last = greater(own, other);
    if (last - first < Bvh::kLeafFacets) return;
    const int64_t split = first + extent(first, 1, common_prefix(first, last));
    const Run left = run_of(first, split);
    const Run right = run_of(split + 1, last);
    nodes[own] = {{left.box, right.box}, {link_to(split, first, split), link_to(split + 1, split + 1, last)}};
    if constexpr (Run::kIsFull) {
      if (guides == nullptr) return;
      guides[2 * own] = left.guide(follows_layers);
      guides[2 * own + 1] = right.guide(follows_layers);
    }
  }
};

// Turns each child's guide into the number of a new, empty box.
struct StartOrientedBoxes {
  using Total = Count;
  static constexpr const char* kName = "start_oriented_boxes";
  const Facet* facets;
  uint32_t* guides;
  OrientedBox* boxes = nullptr;

  MG_HD void operator()(size_t child, Count& count) const { count.value += guides[child] != kNone ? 1 : 0; }
  MG_HD void emit(size_t child, Count before) const {
    if (guides[child] == kNone) return;
    boxes[before.value] = OrientedBox::along(axes_along(facets[guides[child]]));
    guides[child] = static_cast<uint32_t>(before.value);
  }
};

// Each facet widens the boxes on its way down, so they are tight, as boxes around boxes would not be.
struct FillOrientedBoxes {
  static constexpr const char* kName = "fill_oriented_boxes";
  Bvh bvh;
  OrientedBox* boxes;

  MG_HD void operator()(size_t facet) const {
    for (Bvh::Link link = bvh.root(); link.count == 0;) {
      const Bvh::Node& node = bvh.nodes[link.first];
      // The second child, whether it is a node or a leaf, is numbered as its first facet is.
      const int child = facet < node.children[1].first ? 0 : 1;
      const uint32_t number = bvh.oriented_number(link.first, child);
      if (number != kNone) boxes[number].widen(bvh.facets[facet].bounds_along(boxes[number].axes()));
      link = node.children[child];
    }
  }
};

// AABBs alone take half the time and memory. The search for the nearest facet needs the full tree, which also
// has the facets and oriented boxes.
enum class BvhDetail : uint8_t { kAabbsOnly, kFull };

template <class Executor>
class BuiltBvh {
 public:
  // The mesh must have a triangle, and searches are quick only among those in `box`.
  BuiltBvh(Executor& executor, const PackedView& mesh, const Box& box, const UnitFrame& frame,
           BvhDetail detail)
      : facets_(executor.template allocate<Facet>(detail == BvhDetail::kFull ? mesh.triangle_count : 0)),
        order_(numbered(executor, mesh.triangle_count)),
        nodes_(executor.template allocate<Bvh::Node>(mesh.triangle_count)) {
    MG_ASSERT(mesh.triangle_count > 0);
    if (detail == BvhDetail::kFull) {
      build_nodes<FacetRun>(executor, mesh, box, frame);
    } else {
      build_nodes<BoxRun>(executor, mesh, box, frame);
    }
    if (!oriented_numbers_.empty()) orient_boxes(executor);
  }

  // It shows no more than was asked for, so that a search's steps don't depend on what else has been.
  Bvh view(BvhDetail detail = BvhDetail::kFull) const {
    Bvh bvh{facets_.data(), order_.data(), nodes_.data(), static_cast<uint32_t>(order_.size())};
    if (detail == BvhDetail::kFull) {
      bvh.oriented_numbers = oriented_numbers_.data();
      bvh.oriented_boxes = oriented_boxes_.data();
    }
    return bvh;
  }

  bool has(BvhDetail detail) const { return detail != BvhDetail::kFull || !facets_.empty(); }

 private:
  template <class Run>
  void build_nodes(Executor& executor, const PackedView& mesh, const Box& box, const UnitFrame& frame) {
    const size_t size = mesh.triangle_count;
    const auto codes = sort_by_morton_code(executor, mesh, box, order_);
    auto runs = executor.template allocate<Run>(2 * size);
    executor.for_each(size, PlaceFacets<Run>{mesh, frame, order_.data(), facets_.data(), runs.data()});
    merge_runs(executor, runs.data(), size);
    bool has_many_layers = false;
    if constexpr (Run::kIsFull) {
      const Run all = download_one(executor, runs.data() + 1);
      has_many_layers = all.layers() > 8;
      if (all.sliver_length > 0 || has_many_layers) {
        oriented_numbers_ = executor.template filled<uint32_t>(2 * size, 0xFF);
      }
    }
    executor.for_each(size - 1, BuildNodes<Run>{codes.data(), runs.data(), static_cast<int64_t>(size),
                                                nodes_.data(), oriented_numbers_.data(), has_many_layers});
  }

  void orient_boxes(Executor& executor) {
    StartOrientedBoxes start{facets_.data(), oriented_numbers_.data()};
    const auto scan = executor.scan(oriented_numbers_.size(), start);
    oriented_boxes_ = executor.template allocate<OrientedBox>(scan.total.value);
    start.boxes = oriented_boxes_.data();
    executor.emit(scan, start);
    executor.for_each(facets_.size(), FillOrientedBoxes{view(), oriented_boxes_.data()});
  }

  BufferOf<Executor, Facet> facets_;
  BufferOf<Executor, uint32_t> order_;
  BufferOf<Executor, Bvh::Node> nodes_;
  BufferOf<Executor, uint32_t> oriented_numbers_;
  BufferOf<Executor, OrientedBox> oriented_boxes_;
};

}  // namespace meshgauge
