// Where different shells pass through or touch each other. Unlike algorithms/solid/intersections.h it allows
// for rounding, and spends nothing on the pairs within one shell.
#pragma once

#include "algorithms/solid/shells/shell_table.h"
#include "core/exec/slow_items.h"
#include "core/geometry/triangle_intersection.h"

namespace meshgauge {

struct GatherTriangles {
  static constexpr const char* kName = "gather_triangles";
  PackedView mesh;
  const uint32_t* numbers;
  Triangle* triangles;

  MG_HD void operator()(size_t index) const { triangles[index] = mesh.triangle(numbers[index]); }
};

// Numbers the runs of facets, in the order of the BVH, that belong to one shell. A search can then skip a
// subtree that lies in its own run.
struct NumberShellRuns {
  using Total = Count;
  static constexpr const char* kName = "number_shell_runs";
  const uint32_t* shell_of;
  const uint32_t* near_triangles;
  const uint32_t* order;
  uint32_t* runs;

  MG_HD uint32_t shell_at(size_t facet) const { return shell_of[near_triangles[order[facet]]]; }
  MG_HD uint32_t starts_run(size_t facet) const {
    return facet > 0 && shell_at(facet) != shell_at(facet - 1) ? 1 : 0;
  }
  MG_HD void operator()(size_t facet, Count& starts) const { starts.value += starts_run(facet); }
  MG_HD void emit(size_t facet, Count before) const {
    runs[facet] = static_cast<uint32_t>(before.value) + starts_run(facet);
  }
};

// The BVH holds the near triangles of all shells but the largest, whose own are often most of them. Each of
// its facets looks for contacts among the facets after it, and each triangle of the largest shell among all.
// Every search ends once a crossing is known, since nothing else matters then.
struct FindShellContacts {
  using Total = Steps;
  static constexpr const char* kName = "shell_contacts";
  static constexpr uint64_t kStepsPerTest = 8;
  ShellTable table;
  const uint32_t* near_triangles;
  Bvh bvh;  // Of the first of those.
  const uint32_t* runs;
  uint32_t* is_in_contact;  // By triangle.
  uint32_t* has_crossing;

  MG_HD uint32_t triangle_at(size_t facet) const {
    return near_triangles[facet < bvh.size ? bvh.triangles[facet] : facet];
  }

  MG_HD_CALLED void test(uint32_t one, const Facet& facet, uint32_t other) const {
    const Facet other_facet = table.surface.facet(other);
    if (!facet.bounds().overlaps(other_facet.bounds()) || has_separating_axis(facet, other_facet) ||
        has_separating_axis(other_facet, facet)) {
      return;
    }
    shared_store(is_in_contact + one, 1);
    shared_store(is_in_contact + other, 1);
    const double depth =
        greater(table.tolerance(table.shell_of[one]), table.tolerance(table.shell_of[other]));
    if (pass_through_each_other(facet, other_facet, depth)) shared_store(has_crossing, 1);
  }

  // A subtree, and the facets that it covers.
  struct Subtree {
    Bvh::Link link;
    uint32_t first, last;
  };

  MG_HD bool may_hold_another_shell(const Subtree& subtree, size_t own) const {
    if (own >= bvh.size) return true;
    if (subtree.last <= own || runs[subtree.last] == runs[own]) return false;
    return runs[subtree.first] != runs[subtree.last] ||
           table.shell_of[triangle_at(subtree.first)] != table.shell_of[triangle_at(own)];
  }

  MG_HD bool oriented_box_misses(uint32_t node, int child, const SlabbedFacet& facet, uint64_t& steps) const {
    const uint32_t number = bvh.oriented_number(node, child);
    if (number == kNone) return false;
    steps += 2;
    return facet.misses(bvh.oriented_boxes[number]);
  }

  MG_HD void operator()(size_t own, Steps& total) const {
    const uint32_t triangle = triangle_at(own);
    const Facet facet = table.surface.facet(triangle);
    const Box box = facet.bounds();
    const SlabbedFacet slabbed = bvh.oriented_numbers == nullptr ? SlabbedFacet() : SlabbedFacet::of(facet);
    Subtree stack[Bvh::kDeepest + 1];
    stack[0] = {bvh.root(), 0, bvh.size - 1};
    for (int depth = 1; depth > 0 && shared_load(has_crossing) == 0; ++total.steps) {
      const auto [link, first, last] = stack[--depth];
      for (int child = 0; link.count == 0 && child < 2; ++child) {
        const Bvh::Node& node = bvh.nodes[link.first];
        // The second child is numbered as its first facet is.
        const uint32_t split = node.children[1].first;
        const Subtree below{node.children[child], child == 0 ? first : split, child == 0 ? split - 1 : last};
        if (node.boxes[child].widened().overlaps(box) && may_hold_another_shell(below, own) &&
            !oriented_box_misses(link.first, child, slabbed, total.steps)) {
          stack[depth++] = below;
        }
      }
      for (uint32_t other = link.first; other < link.first + link.count; ++other) {
        if ((own < bvh.size && other <= own) ||
            table.shell_of[triangle_at(other)] == table.shell_of[triangle])
          continue;
        test(triangle, facet, triangle_at(other));
        total.steps += kStepsPerTest;
      }
    }
  }
};

enum class ShellContacts : uint8_t { kTouchAtMost, kCross, kOverWorkLimit };

// Sets `is_in_contact` for the triangles that meet another shell, and for some that nearly do. That is
// complete only with kTouchAtMost.
template <class Executor>
ShellContacts find_shell_contacts(Executor& executor, const BuiltShellTable<Executor>& shells,
                                  uint32_t* is_in_contact) {
  const ShellTable& table = shells.view();
  const auto [near, counts] = shells.triangles_near_other_shells();
  const size_t count = near.size();
  const size_t indexed = counts.of_others;
  if (indexed == 0) return ShellContacts::kTouchAtMost;
  auto triangles = executor.template allocate<Triangle>(indexed);
  executor.for_each(indexed, GatherTriangles{table.surface.mesh, near.data(), triangles.data()});
  const PackedView mesh{table.surface.mesh.positions, triangles.data(), table.surface.mesh.vertex_count,
                        indexed};
  const UnitFrame& frame = table.surface.frame;
  const Box box =
      bulk_box_of(executor, mesh, {frame.original(kUnitBallBox.min), frame.original(kUnitBallBox.max)});
  auto runs = executor.template allocate<uint32_t>(indexed);
  auto has_crossing = executor.template filled<uint32_t>(1, 0);

  // Oriented boxes are worth building only where AABBs overlap a lot.
  for (const BvhDetail detail : {BvhDetail::kAabbsOnly, BvhDetail::kFull}) {
    const BuiltBvh<Executor> tree(executor, mesh, box, frame, detail);
    const NumberShellRuns number{table.shell_of, near.data(), tree.view().triangles, runs.data()};
    executor.emit(executor.scan(indexed, number), number);
    const FindShellContacts find{table,       near.data(),   tree.view(),
                                 runs.data(), is_in_contact, has_crossing.data()};
    const double budget =
        detail == BvhDetail::kFull ? limits::search_steps(count) : 1e6 + 300 * static_cast<double>(count);
    // A small search can't take long, so it needs no trial.
    const bool is_affordable = static_cast<double>(count) * static_cast<double>(indexed) < budget ||
                               !would_exceed(executor, count, find, budget);
    if (is_affordable) executor.for_each(count, IgnoreTotal<FindShellContacts>{find});
    if (download_one(executor, has_crossing.data()) != 0) return ShellContacts::kCross;
    if (is_affordable) return ShellContacts::kTouchAtMost;
  }
  return ShellContacts::kOverWorkLimit;
}

}  // namespace meshgauge
