// A bounding volume hierarchy for nearest-triangle queries: a radix tree over Morton codes (Karras,
// "Maximizing parallelism in the construction of BVHs, octrees, and k-d trees", 2012).
#pragma once

#include "analysis/select.h"
#include "analysis/view.h"
#include "geometry/distance.h"

namespace meshgauge {

// A box in half the memory, rounded outwards. Coordinates must be of the order of 1.
struct FloatBox {
  float min[3];
  float max[3];

  static MG_HD FloatBox around(const Box& box) {
    FloatBox rounded{};
    for (int axis = 0; axis < 3; ++axis) {
      rounded.min[axis] = static_cast<float>(box.min[axis] - fabs(box.min[axis]) * 0x1p-23 - 0x1p-100);
      rounded.max[axis] = static_cast<float>(box.max[axis] + fabs(box.max[axis]) * 0x1p-23 + 0x1p-100);
    }
    return rounded;
  }

  MG_HD void merge(const FloatBox& other) {
    for (int axis = 0; axis < 3; ++axis) {
      min[axis] = lesser(min[axis], other.min[axis]);
      max[axis] = greater(max[axis], other.max[axis]);
    }
  }

  MG_HD double squared_distance(Vec3 point) const {
    const auto gap = [](double value, double low, double high) {
      return value - lesser(greater(value, low), high);
    };
    return squared_length(
        {gap(point.x, min[0], max[0]), gap(point.y, min[1], max[1]), gap(point.z, min[2], max[2])});
  }
};

struct Nearest {
  double squared_distance = kInfinity;  // To `facet`.
  double squared_floor = 0;  // No facet is nearer. Below the former only if the search ended early.
  uint32_t facet = 0;
};

struct Bvh {
  static constexpr uint32_t kLeafFacets = 2;

  // An inner node, or a leaf of `count` facets from `first` on.
  struct Link {
    uint32_t first;
    uint32_t count;  // 0 for an inner node.
  };

  struct alignas(16) Node {
    FloatBox boxes[2];
    Link children[2];
  };

  const Facet* facets;
  const Node* nodes;
  uint32_t size;

  // Stops at the first facet within `good_enough`, and ignores those beyond `reach`; both are squares.
  // From the centre of a sphere every facet is about as near, so the steps are capped too.
  MG_HD Nearest nearest(Vec3 point, uint64_t& steps, double good_enough = 0, double reach = kInfinity) const {
    constexpr uint64_t kMostSteps = 4096;
    constexpr int kDeepest = 96;  // 63 bits of code and 32 of index.
    struct Pending {
      Link link;
      double squared_distance;
    };
    Pending stack[kDeepest];
    int depth = 0;
    Nearest best{reach};
    const uint64_t last_step = steps + kMostSteps;
    Pending next{{0, size <= kLeafFacets ? size : 0}, 0};
    while (true) {
      ++steps;
      if (next.link.count == 0) {
        const Node& node = nodes[next.link.first];
        const double left = node.boxes[0].squared_distance(point);
        const double right = node.boxes[1].squared_distance(point);
        const int near = right < left ? 1 : 0;
        stack[depth] = {node.children[1 - near], greater(left, right)};
        depth += greater(left, right) < best.squared_distance ? 1 : 0;
        next = {node.children[near], lesser(left, right)};
        if (next.squared_distance < best.squared_distance) continue;
      } else {
        for (uint32_t facet = next.link.first; facet < next.link.first + next.link.count; ++facet) {
          const double own = Target(facets[facet]).squared_distance(point);
          if (own < best.squared_distance) best = {own, 0, facet};
        }
      }
      while (depth > 0 && stack[depth - 1].squared_distance >= best.squared_distance) --depth;
      if (depth == 0 || best.squared_distance <= good_enough || steps >= last_step) break;
      next = stack[--depth];
    }
    best.squared_floor = best.squared_distance;
    while (depth > 0) best.squared_floor = lesser(best.squared_floor, stack[--depth].squared_distance);
    return best;
  }
};

// Coordinates of the order of 1 near two meshes. The scale is a power of two, and so costs no accuracy.
struct Frame {
  Vec3 origin;
  double scale;

  MG_HD Vec3 local(Vec3 point) const { return (point - origin) * scale; }
  MG_HD Facet local(const Facet& facet) const { return {local(facet.a), local(facet.b), local(facet.c)}; }
};

struct WriteMortonCodes {
  static constexpr const char* kName = "morton_codes";
  static constexpr int kBits = 63;
  PackedView mesh;
  Vec3 corner;
  double cells_per_unit;
  uint64_t* codes;

  // Puts two zeros after each of the low 21 bits.
  static MG_HD uint64_t spread(double cell) {
    auto bits = static_cast<uint64_t>(lesser(greater(cell, 0.0), 2097151.0));
    bits = (bits | bits << 32) & 0x001F00000000FFFF;
    bits = (bits | bits << 16) & 0x001F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
  }

  MG_HD void operator()(size_t triangle) const {
    const Vec3 cell = (facet_of(mesh, triangle).bounds().center() - corner) * cells_per_unit;
    codes[triangle] = spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z);
  }
};

// The boxes form a segment tree: facet i has box size + i, and box j covers boxes 2j and 2j + 1.
struct PlaceFacets {
  static constexpr const char* kName = "place_facets";
  PackedView mesh;
  Frame frame;
  const uint32_t* order;
  Facet* facets;
  FloatBox* boxes;

  MG_HD void operator()(size_t index) const {
    const Facet facet = frame.local(facet_of(mesh, order[index]));
    facets[index] = facet;
    boxes[mesh.triangle_count + index] = FloatBox::around(facet.bounds());
  }
};

struct MergeBoxPairs {
  static constexpr const char* kName = "merge_boxes";
  FloatBox* boxes;
  size_t first;

  MG_HD void operator()(size_t item) const {
    FloatBox box = boxes[2 * (first + item)];
    box.merge(boxes[2 * (first + item) + 1]);
    boxes[first + item] = box;
  }
};

// Each node finds its own range and boxes, so none waits for another.
struct BuildNodes {
  static constexpr const char* kName = "build_bvh";
  const uint64_t* codes;
  const FloatBox* boxes;
  int64_t size;
  Bvh::Node* nodes;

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
    return static_cast<int64_t>(first_failing(beyond / 2, beyond, shares)) - 1;
  }

  MG_HD FloatBox box_of(int64_t first, int64_t last) const {
    FloatBox box = boxes[size + first];
    for (int64_t low = size + first + 1, high = size + last + 1; low < high; low /= 2, high /= 2) {
      if (low % 2 == 1) box.merge(boxes[low++]);
      if (high % 2 == 1) box.merge(boxes[--high]);
    }
    return box;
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
    nodes[own] = {{box_of(first, split), box_of(split + 1, last)},
                  {link_to(split, first, split), link_to(split + 1, split + 1, last)}};
  }
};

template <class Executor>
class BuiltBvh {
 public:
  // The mesh must have a triangle, and `box` must hold all of them.
  BuiltBvh(Executor& executor, const PackedView& mesh, const Box& box, const Frame& frame)
      : facets_(executor.template allocate<Facet>(mesh.triangle_count)),
        nodes_(executor.template allocate<Bvh::Node>(mesh.triangle_count)) {
    const size_t size = mesh.triangle_count;
    const double longest = greater(box.size().x, greater(box.size().y, box.size().z));
    auto codes = executor.template allocate<uint64_t>(size);
    auto order = numbered(executor, size);
    executor.for_each(size,
                      WriteMortonCodes{mesh, box.min, longest > 1e-200 ? 0x1p21 / longest : 0, codes.data()});
    executor.sort(codes, order, WriteMortonCodes::kBits);
    auto boxes = executor.template allocate<FloatBox>(2 * size);
    executor.for_each(size, PlaceFacets{mesh, frame, order.data(), facets_.data(), boxes.data()});
    for (size_t end = size; end > 1; end = divide_up(end, 2)) {
      executor.for_each(end - divide_up(end, 2), MergeBoxPairs{boxes.data(), divide_up(end, 2)});
    }
    executor.for_each(size - 1,
                      BuildNodes{codes.data(), boxes.data(), static_cast<int64_t>(size), nodes_.data()});
  }

  Bvh view() const { return {facets_.data(), nodes_.data(), static_cast<uint32_t>(facets_.size())}; }

 private:
  BufferOf<Executor, Facet> facets_;
  BufferOf<Executor, Bvh::Node> nodes_;
};

}  // namespace meshgauge
