// The shells of a watertight, oriented surface, and which of them lie so close together that they may
// overlap.
#pragma once

#include "algorithms/solid/mend/patches.h"
#include "core/geometry/moments.h"
#include "mesh/shape_options.h"
#include "mesh/spatial/framed_mesh.h"

namespace meshgauge {

// In the coordinates of the frame.
struct ClosedShell {
  Box box;
  double scaled_volume = 0;
  double magnitude = 0;  // As in Moments.
  double doubled_area = 0;
  double largest_area = 0;
  uint32_t largest_triangle = 0;
  uint32_t triangles = 0;

  MG_HD void merge(const ClosedShell& other) {
    box.merge(other.box);
    scaled_volume += other.scaled_volume;
    magnitude += other.magnitude;
    doubled_area += other.doubled_area;
    triangles += other.triangles;
    if (other.largest_area <= largest_area) return;
    largest_area = other.largest_area;
    largest_triangle = other.largest_triangle;
  }

  // 1 if it faces outward and -1 if inward. It is 0 for a two-sided sheet, which changes no volume wherever
  // it lies.
  MG_HD int facing() const {
    return fabs(scaled_volume) > Moments::kNoise * magnitude ? sign_of(scaled_volume) : 0;
  }
};

struct SumClosedShells {
  using Total = ClosedShell;
  static constexpr const char* kName = "sum_closed_shells";
  FramedMesh surface;

  MG_HD void operator()(size_t triangle, ClosedShell& shell) const {
    const Facet facet = surface.facet(triangle);
    const Vec3 normal = facet.scaled_normal();
    const double area = length(normal);
    shell.merge({facet.bounds(), dot(facet.a, normal), manhattan_length(facet.a) * manhattan_length(normal),
                 area, area, static_cast<uint32_t>(triangle), 1});
  }
};

// A shell's neighbours are those whose boxes overlap its own by more than their tolerances.
struct ShellNeighbours {
  static constexpr uint32_t kMaxCounted = 16;
  uint32_t neighbours = 0;
  Box reach;  // It holds their boxes, or else the shell's own if there are too many to count.
};

struct ShellTable {
  FramedMesh surface;
  const uint64_t* keys;  // Of the shells, ascending.
  const ClosedShell* shells;
  size_t size;
  double rounding;  // Of the whole surface.

  uint32_t* shell_of;              // By triangle.
  ShellNeighbours* neighbourhood;  // By shell.

  MG_HD bool has_neighbours(size_t shell) const { return neighbourhood[shell].neighbours > 0; }

  // Shells that reach no deeper into this one only touch it. That allows for coordinates that were rounded
  // to floats, but never for more than 0.01% of its volume.
  MG_HD double tolerance(size_t shell) const {
    return lesser(rounding, 1e-4 * fabs(shells[shell].scaled_volume) / (3 * shells[shell].doubled_area));
  }
};

struct NumberShells {
  static constexpr const char* kName = "number_shells";
  ShellTable table;
  const uint64_t* triangle_keys;

  MG_HD void operator()(size_t triangle) const {
    const auto is_before = [&](size_t shell) { return table.keys[shell] < triangle_keys[triangle]; };
    table.shell_of[triangle] = static_cast<uint32_t>(partition_point(0, table.size, is_before));
  }
};

// A BVH holds triangles, and one that runs along a box's diagonal has that box.
struct BoxesAsTriangles {
  static constexpr const char* kName = "boxes_as_triangles";
  ShellTable table;
  Vec3* corners;
  Triangle* diagonals;

  MG_HD void operator()(size_t shell) const {
    const ClosedShell& own = table.shells[shell];
    const auto low = static_cast<uint32_t>(2 * shell);
    corners[low] = own.box.min;
    corners[low + 1] = own.facing() == 0 ? own.box.min : own.box.max;
    diagonals[shell] = {low, low + 1, low + 1};
  }
};

// Finds the shells at a box. A few are quicker to go through than to build a BVH for.
struct ShellBoxes {
  static constexpr size_t kMaxWithoutBvh = 16;
  size_t size;
  Bvh bvh;

  // Whether is_wanted(shell) holds for one. It is tried on all whose boxes overlap `box`, and maybe on
  // others.
  template <class IsWanted>
  MG_HD bool has_any_at(const Box& box, const IsWanted& is_wanted) const {
    bool is_found = false;
    if (size <= kMaxWithoutBvh) {
      for (uint32_t shell = 0; shell < size && !is_found; ++shell) is_found = is_wanted(shell);
      return is_found;
    }
    uint64_t steps = 0;
    bvh.search([&](uint32_t node, int child) { return bvh.nodes[node].boxes[child].widened().overlaps(box); },
               [&](uint32_t facet) { return !(is_found = is_wanted(bvh.triangles[facet])); }, steps);
    return is_found;
  }
};

// Of the shells that have neighbours, the one with the most triangles, and the first of those.
struct LargestCrowdedShell {
  uint32_t triangles = 0;
  uint32_t shell = 0;

  MG_HD void merge(const LargestCrowdedShell& other) {
    if (other.triangles > triangles || (other.triangles == triangles && other.shell < shell)) *this = other;
  }
};

struct MarkCrowdedShells {
  using Total = LargestCrowdedShell;
  static constexpr const char* kName = "crowded_shells";
  ShellTable table;
  ShellBoxes shell_boxes;

  MG_HD Box core_of(size_t shell) const { return table.shells[shell].box.grown(-table.tolerance(shell)); }

  MG_HD void operator()(size_t shell, LargestCrowdedShell& largest) const {
    ShellNeighbours found;
    const Box core = core_of(shell);
    const auto count = [&](uint32_t other) {
      if (other != shell && table.shells[other].facing() != 0 && core_of(other).overlaps(core)) {
        ++found.neighbours;
        found.reach.merge(table.shells[other].box);
      }
      return found.neighbours == ShellNeighbours::kMaxCounted;
    };
    if (table.shells[shell].facing() != 0 && shell_boxes.has_any_at(core, count))
      found.reach = table.shells[shell].box;
    table.neighbourhood[shell] = found;
    if (found.neighbours > 0) largest.merge({table.shells[shell].triangles, static_cast<uint32_t>(shell)});
  }
};

enum class Proximity : uint8_t { kFar, kNear, kNearInLargestShell };

// Only a triangle that reaches into another shell's box can meet that shell.
struct MarkNearTriangles {
  static constexpr const char* kName = "near_triangles";
  ShellTable table;
  ShellBoxes shell_boxes;
  uint32_t largest_shell;
  Proximity* marks;

  MG_HD void operator()(size_t triangle) const {
    const Proximity if_near =
        table.shell_of[triangle] == largest_shell ? Proximity::kNearInLargestShell : Proximity::kNear;
    marks[triangle] = is_near(triangle) ? if_near : Proximity::kFar;
  }

  MG_HD bool is_near(size_t triangle) const {
    const uint32_t shell = table.shell_of[triangle];
    if (!table.has_neighbours(shell)) return false;
    const ShellNeighbours& found = table.neighbourhood[shell];
    const Facet facet = table.surface.facet(triangle);
    const Box box = facet.bounds();
    const auto overlaps = [&](uint32_t other) {
      return other != shell && table.has_neighbours(other) && table.shells[other].box.overlaps(box);
    };
    return found.reach.overlaps(box) && (found.neighbours == 1 || shell_boxes.has_any_at(box, overlaps)) &&
           facet.has_area();
  }
};

struct NearCounts {
  uint32_t of_others = 0;
  uint32_t of_largest = 0;

  MG_HD void merge(const NearCounts& other) {
    of_others += other.of_others;
    of_largest += other.of_largest;
  }
};

struct ListNearTriangles {
  using Total = NearCounts;
  static constexpr const char* kName = "list_near_triangles";
  const Proximity* marks;
  uint32_t* of_others = nullptr;
  uint32_t* of_largest = nullptr;

  MG_HD void operator()(size_t triangle, NearCounts& counts) const {
    counts.merge({marks[triangle] == Proximity::kNear ? 1U : 0U,
                  marks[triangle] == Proximity::kNearInLargestShell ? 1U : 0U});
  }
  MG_HD void emit(size_t triangle, NearCounts before) const {
    const auto number = static_cast<uint32_t>(triangle);
    if (marks[triangle] == Proximity::kNear) of_others[before.of_others] = number;
    if (marks[triangle] == Proximity::kNearInLargestShell) of_largest[before.of_largest] = number;
  }
};

// The triangles that are near another shell. Those of the largest shell come last.
template <class Executor>
struct NearTriangles {
  BufferOf<Executor, uint32_t> numbers;
  NearCounts counts;
};

// The box around the unit ball, and the frame for coordinates that lie in it already.
inline constexpr Box kUnitBallBox{{-1, -1, -1}, {1, 1, 1}};
inline constexpr UnitFrame kIdentityFrame{{}, 1};

template <class Executor>
class BuiltShellTable {
 public:
  explicit BuiltShellTable(Surface<Executor>& surface) : executor_(surface.executor()) {
    const PackedView& mesh = surface.view();
    const FramedMesh framed{mesh, surface.frame()};
    const size_t key_count = greater(mesh.vertex_count + 1, mesh.triangle_count);
    // As many pieces as each has triangles, so that neither summing nor merging them is one long task.
    const size_t piece_items = lesser(kTileItems, size_t{1} << bits_for(mesh.triangle_count) / 2);
    shells_ = reduce_by_key(executor_, keys_of_triangles(surface), numbered(executor_, mesh.triangle_count),
                            bits_for(key_count), SumClosedShells{framed}, piece_items);
    shell_of_ = executor_.template allocate<uint32_t>(mesh.triangle_count);
    neighbourhood_ = executor_.template allocate<ShellNeighbours>(shells_.keys.size());
    table_ = {framed,
              shells_.keys.data(),
              shells_.totals.data(),
              shells_.keys.size(),
              kRoundingShare * surface.surface_box().diagonal() * framed.frame.scale,
              shell_of_.data(),
              neighbourhood_.data()};
    const auto keys = keys_of_triangles(surface);
    executor_.for_each(mesh.triangle_count, NumberShells{table_, keys.data()});
    if (table_.size > ShellBoxes::kMaxWithoutBvh) index_boxes();
    largest_ = executor_.reduce(table_.size, MarkCrowdedShells{table_, shell_boxes()});
  }

  const ShellTable& view() const { return table_; }
  bool has_crowded_shells() const { return largest_.triangles > 0; }

  NearTriangles<Executor> triangles_near_other_shells() const {
    auto marks = executor_.template allocate<Proximity>(shell_of_.size());
    executor_.for_each(marks.size(), MarkNearTriangles{table_, shell_boxes(), largest_.shell, marks.data()});
    const auto scan = executor_.scan(marks.size(), ListNearTriangles{marks.data()});
    const NearCounts counts = scan.total;
    auto numbers = executor_.template allocate<uint32_t>(size_t{counts.of_others} + counts.of_largest);
    executor_.emit(scan, ListNearTriangles{marks.data(), numbers.data(), numbers.data() + counts.of_others});
    return {std::move(numbers), counts};
  }

 private:
  ShellBoxes shell_boxes() const { return {table_.size, boxes_ ? boxes_->view() : Bvh{}}; }

  // Shells that share a vertex are one component, so there only the edges may join triangles.
  BufferOf<Executor, uint64_t> keys_of_triangles(Surface<Executor>& surface) {
    const PackedView& mesh = surface.view();
    auto keys = executor_.template allocate<uint64_t>(mesh.triangle_count);
    if (surface.shell_counts().nonmanifold_vertices == 0) {
      executor_.for_each(keys.size(), KeyByShell{mesh, surface.shells().sets(), keys.data()});
    } else {
      if (patches_.empty()) patches_ = join_patches(surface);
      executor_.for_each(keys.size(), KeyByPatch{mesh, {patches_.data()}, keys.data()});
    }
    return keys;
  }

  void index_boxes() {
    auto corners = executor_.template allocate<Vec3>(2 * table_.size);
    auto diagonals = executor_.template allocate<Triangle>(table_.size);
    executor_.for_each(table_.size, BoxesAsTriangles{table_, corners.data(), diagonals.data()});
    boxes_.emplace(executor_, PackedView{corners.data(), diagonals.data(), corners.size(), diagonals.size()},
                   kUnitBallBox, kIdentityFrame, BvhDetail::kAabbsOnly);
  }

  Executor& executor_;
  BufferOf<Executor, uint32_t> patches_;
  KeyedTotals<Executor, ClosedShell> shells_;
  BufferOf<Executor, uint32_t> shell_of_;
  BufferOf<Executor, ShellNeighbours> neighbourhood_;
  std::optional<BuiltBvh<Executor>> boxes_;
  ShellTable table_{};
  LargestCrowdedShell largest_;
};

}  // namespace meshgauge
