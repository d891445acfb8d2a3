// Builds an ObbBvh4 from the top down, by splitting the triangles' Morton order at its highest bits.
#pragma once

#include "mesh/spatial/bvh_build.h"
#include "mesh/spatial/obb_bvh4.h"

namespace meshgauge {

struct PlaceEntries {
  static constexpr const char* kName = "place_entries";
  PackedView mesh;
  UnitFrame frame;
  const uint32_t* order;
  ObbBvh4::Entry* entries;

  MG_HD void operator()(size_t index) const {
    prefetch_facets(mesh, order, index);
    entries[index] = {frame.local(facet_of(mesh, order[index])), order[index], 0};
  }
};

// The entries under one child. Those of node n are spans 4n to 4n + 3, and may be empty.
struct EntrySpan {
  uint32_t first, end;
  uint32_t node;  // Unless it is a leaf.

  MG_HD uint32_t size() const { return end - first; }
  MG_HD bool is_leaf() const { return size() <= ObbBvh4::kLeafFacets; }
};

// An item is a span of one level. Each that is no leaf becomes a node of the next.
struct SplitSpans {
  using Total = Count;
  static constexpr const char* kName = "split_spans";
  const uint64_t* codes;
  EntrySpan* spans;
  size_t first_span = 0;
  size_t first_new_node = 0;

  MG_HD uint32_t cut_of(const EntrySpan& span) const {
    const uint64_t differing = codes[span.first] ^ codes[span.end - 1];
    if (differing == 0) return span.first + span.size() / 2;
    const uint64_t bit = uint64_t{1} << (63 - leading_zeros(differing));
    return static_cast<uint32_t>(
        partition_point(span.first, span.end, [&](size_t at) { return (codes[at] & bit) == 0; }));
  }

  MG_HD void split(const EntrySpan& whole) const {
    EntrySpan parts[ObbBvh4::kWidth]{whole};
    for (int count = 1; count < ObbBvh4::kWidth; ++count) {
      int largest = 0;
      for (int part = 1; part < count; ++part)
        largest = parts[part].size() > parts[largest].size() ? part : largest;
      if (parts[largest].is_leaf()) break;
      parts[count] = {cut_of(parts[largest]), parts[largest].end, 0};
      parts[largest].end = parts[count].first;
    }
    for (int part = 0; part < ObbBvh4::kWidth; ++part)
      spans[size_t{ObbBvh4::kWidth} * whole.node + part] = parts[part];
  }

  MG_HD void operator()(size_t item, Count& nodes) const {
    nodes.value += spans[first_span + item].is_leaf() ? 0 : 1;
  }
  MG_HD void emit(size_t item, Count before) const {
    EntrySpan& span = spans[first_span + item];
    if (span.is_leaf()) return;
    span.node = static_cast<uint32_t>(first_new_node + before.value);
    split(span);
  }
};

struct SplitRoot {
  static constexpr const char* kName = "split_root";
  SplitSpans splitter;
  uint32_t size;

  MG_HD void operator()(size_t /*only*/) const { splitter.split({0, size, 0}); }
};

// Gives each span an empty box, with the axes that best fit a few of its facets.
struct ChooseAxes {
  static constexpr const char* kName = "choose_axes";
  static constexpr uint32_t kMaxSamples = 6;
  const ObbBvh4::Entry* entries;
  const EntrySpan* spans;
  OrientedBox* boxes;

  template <class Visit>
  MG_HD void for_each_sample(const EntrySpan& span, const Visit& visit) const {
    const uint32_t samples = lesser(span.size(), kMaxSamples);
    const double step = static_cast<double>(span.size()) / greater(samples, 1U);
    for (uint32_t sample = 0; sample < samples; ++sample) {
      visit(entries[span.first + static_cast<uint32_t>((sample + 0.5) * step)].facet);
    }
  }

  // What a search pays for a box: half its area, and a little for its length, in case it has no area.
  MG_HD double cost_of(const EntrySpan& span, const Axes& axes) const {
    Box box;
    for_each_sample(span, [&](const Facet& facet) { box.merge(facet.bounds_along(axes)); });
    const Vec3 size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x + 1e-3 * squared_length(size) +
           2 * min_component(size) *
               max_component(size);  // Thickness counts most, since it is seen from afar.
  }

  MG_HD Axes best_for(const EntrySpan& span) const {
    Vec3 normal{};
    Facet longest{};
    for_each_sample(span, [&](const Facet& facet) {
      const Vec3 own = facet.scaled_normal();
      normal += dot(own, normal) < 0 ? own * -1 : own;
      if (facet.squared_longest_edge() > squared_length(longest.b - longest.a))
        longest = facet.longest_edge_first();
    });
    Axes best;
    if (squared_length(longest.b - longest.a) < 1e-60) return best;
    double min_cost = cost_of(span, best);
    const auto consider = [&](const Axes& axes) {
      const double cost = cost_of(span, axes);
      if (cost >= min_cost) return;
      min_cost = cost;
      best = axes;
    };
    if (squared_length(normal) > 1e-120) consider(Axes::with_z(normalized(normal)));
    if (span.is_leaf() || squared_length(longest.b - longest.a) > 4 * min_cost / span.size())
      consider(axes_along(longest));
    return best;
  }

  MG_HD void operator()(size_t index) const { boxes[index] = OrientedBox::along(best_for(spans[index])); }
};

// An item is a run of entries. It widens every box that has any of them, so all boxes are tight.
struct FitBoxes {
  static constexpr const char* kName = "fit_boxes";
  static constexpr bool kIsSlow = true;
  static constexpr uint32_t kRun = 32;
  const ObbBvh4::Entry* entries;
  const EntrySpan* spans;
  OrientedBox* boxes;

  MG_HD void operator()(size_t run) const {
    const auto begin = static_cast<uint32_t>(run * kRun);
    uint32_t stack[kRun]{0};  // The nodes on it share no entry.
    for (int size = 1; size > 0;) {
      const size_t first_span = size_t{ObbBvh4::kWidth} * stack[--size];
      for (size_t index = first_span; index < first_span + ObbBvh4::kWidth; ++index) {
        const EntrySpan span = spans[index];
        const Axes axes = boxes[index].axes();
        Box sides;
        for (uint32_t entry = greater(begin, span.first); entry < lesser(begin + kRun, span.end); ++entry) {
          sides.merge(entries[entry].facet.bounds_along(axes));
        }
        if (sides.empty()) continue;
        boxes[index].widen(sides);
        if (!span.is_leaf()) stack[size++] = span.node;
      }
    }
  }
};

// An item is a span.
struct PackNodes {
  static constexpr const char* kName = "pack_nodes";
  const EntrySpan* spans;
  const OrientedBox* boxes;
  ObbBvh4::Entry* entries;
  ObbBvh4::Node* nodes;

  MG_HD void operator()(size_t index) const {
    const EntrySpan span = spans[index];
    ObbBvh4::Node& node = nodes[index / ObbBvh4::kWidth];
    const size_t child = index % ObbBvh4::kWidth;
    const Axes axes = boxes[index].axes();
    const Box sides = boxes[index].sides();
    const double margin =
        ObbBvh4::kRoundingMargin * (manhattan_length(sides.center()) + manhattan_length(sides.size()));
    for (int axis = 0; axis < 3; ++axis) {
      node.axes[0][axis][child] = static_cast<float>(axes.x[axis]);
      node.axes[1][axis][child] = static_cast<float>(axes.y[axis]);
      node.axes[2][axis][child] = static_cast<float>(axes.z[axis]);
      node.middles[axis][child] = static_cast<float>(sides.center()[axis]);
      node.radii[axis][child] =
          span.size() == 0 ? -1e20F : static_cast<float>(sides.size()[axis] / 2 + margin);
    }
    node.links[child] = span.is_leaf() ? ObbBvh4::kLeafBit | span.first : span.node;
    if (span.is_leaf() && span.size() > 0) entries[span.end - 1].ends_leaf = 1;
  }
};

template <class Executor>
class BuiltObbBvh4 {
 public:
  // The mesh must have a triangle, and searches are quick only among those in `box`.
  BuiltObbBvh4(Executor& executor, const PackedView& mesh, const Box& box, const UnitFrame& frame)
      : entries_(executor.template allocate<ObbBvh4::Entry>(mesh.triangle_count)) {
    // A node with fewer than four children has only leaves, and more facets than one of them can hold.
    const size_t max_nodes = 2 * mesh.triangle_count / 3 + 1;
    auto spans = executor.template allocate<EntrySpan>(ObbBvh4::kWidth * max_nodes);
    auto order = numbered(executor, mesh.triangle_count);
    const size_t span_count = split(executor, sort_by_morton_code(executor, mesh, box, order), spans.data());
    executor.for_each(entries_.size(), PlaceEntries{mesh, frame, order.data(), entries_.data()});

    auto boxes = executor.template allocate<OrientedBox>(span_count);
    executor.for_each(span_count, ChooseAxes{entries_.data(), spans.data(), boxes.data()});
    executor.for_each(divide_up(entries_.size(), FitBoxes::kRun),
                      FitBoxes{entries_.data(), spans.data(), boxes.data()});
    nodes_ = executor.template allocate<ObbBvh4::Node>(span_count / ObbBvh4::kWidth);
    executor.for_each(span_count, PackNodes{spans.data(), boxes.data(), entries_.data(), nodes_.data()});
  }

  ObbBvh4 view() const { return {nodes_.data(), entries_.data()}; }

 private:
  // Returns how many spans there are.
  static size_t split(Executor& executor, const BufferOf<Executor, uint64_t>& codes, EntrySpan* spans) {
    executor.for_each(1, SplitRoot{{codes.data(), spans}, static_cast<uint32_t>(codes.size())});
    size_t nodes = 1;
    for (size_t done = 0; done < nodes;) {
      const SplitSpans level{codes.data(), spans, ObbBvh4::kWidth * done, nodes};
      const auto scan = executor.scan(ObbBvh4::kWidth * (nodes - done), level);
      if (scan.total.value > 0) executor.emit(scan, level);
      done = std::exchange(nodes, nodes + scan.total.value);
    }
    return ObbBvh4::kWidth * nodes;
  }

  BufferOf<Executor, ObbBvh4::Entry> entries_;
  BufferOf<Executor, ObbBvh4::Node> nodes_;
};

}  // namespace meshgauge
