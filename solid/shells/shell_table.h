// The shells of a watertight, oriented surface, and which of them lie so close together that they may
// overlap.
#pragma once

#include "geometry/moments.h"
#include "mesh/shape_options.h"
#include "solid/mend/patches.h"
#include "spatial/framed_mesh.h"

namespace meshgauge {

// In the coordinates of the frame.
struct ClosedShell {
  Box box;
  double scaled_volume = 0;
  double magnitude = 0;  // As in Moments.
  double doubled_area = 0;
  double largest_area = 0;
  uint32_t largest_triangle = 0;

  MG_HD void merge(const ClosedShell& other) {
    box.merge(other.box);
    scaled_volume += other.scaled_volume;
    magnitude += other.magnitude;
    doubled_area += other.doubled_area;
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
                 area, area, static_cast<uint32_t>(triangle)});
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

// Whether is_wanted(shell) holds for one whose box overlaps `box`.
template <class IsWanted>
MG_HD bool finds_shell_at(const Bvh& shell_boxes, const Box& box, const IsWanted& is_wanted) {
  bool is_found = false;
  uint64_t steps = 0;
  shell_boxes.search(
      [&](uint32_t node, int child) { return shell_boxes.nodes[node].boxes[child].widened().overlaps(box); },
      [&](uint32_t facet) { return !(is_found = is_wanted(shell_boxes.triangles[facet])); }, steps);
  return is_found;
}

struct MarkCrowdedShells {
  using Total = Count;
  static constexpr const char* kName = "crowded_shells";
  ShellTable table;
  Bvh shell_boxes;

  MG_HD Box core_of(size_t shell) const { return table.shells[shell].box.grown(-table.tolerance(shell)); }

  MG_HD void operator()(size_t shell, Count& crowded) const {
    ShellNeighbours neighbourhood;
    const Box core = core_of(shell);
    const auto count = [&](uint32_t other) {
      if (other != shell && table.shells[other].facing() != 0 && core_of(other).overlaps(core)) {
        ++neighbourhood.neighbours;
        neighbourhood.reach.merge(table.shells[other].box);
      }
      return neighbourhood.neighbours == ShellNeighbours::kMaxCounted;
    };
    if (table.shells[shell].facing() != 0 && finds_shell_at(shell_boxes, core, count))
      neighbourhood.reach = table.shells[shell].box;
    table.neighbourhood[shell] = neighbourhood;
    crowded.value += neighbourhood.neighbours > 0 ? 1 : 0;
  }
};

// Only a triangle that reaches into another shell's box can meet that shell.
struct MarkNearTriangles {
  static constexpr const char* kName = "near_triangles";
  ShellTable table;
  Bvh shell_boxes;
  uint32_t* marks;

  MG_HD void operator()(size_t triangle) const { marks[triangle] = is_near(triangle) ? 1 : 0; }

  MG_HD bool is_near(size_t triangle) const {
    const uint32_t shell = table.shell_of[triangle];
    if (!table.has_neighbours(shell)) return false;
    const ShellNeighbours& neighbourhood = table.neighbourhood[shell];
    const Facet facet = table.surface.facet(triangle);
    const Box box = facet.bounds();
    if (!neighbourhood.reach.overlaps(box) || !facet.has_area()) return false;
    const auto overlaps = [&](uint32_t other) {
      return other != shell && table.has_neighbours(other) && table.shells[other].box.overlaps(box);
    };
    return neighbourhood.neighbours == 1 || finds_shell_at(shell_boxes, box, overlaps);
  }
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
    shells_ = reduce_by_key(executor_, keys_of_triangles(surface), numbered(executor_, mesh.triangle_count),
                            bits_for(key_count), SumClosedShells{framed});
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
    index_boxes();
    has_crowded_shells_ = executor_.reduce(table_.size, MarkCrowdedShells{table_, boxes_->view()}).value > 0;
  }

  const ShellTable& view() const { return table_; }
  bool has_crowded_shells() const { return has_crowded_shells_; }

  BufferOf<Executor, uint32_t> triangles_near_other_shells() const {
    auto marks = executor_.template allocate<uint32_t>(shell_of_.size());
    executor_.for_each(marks.size(), MarkNearTriangles{table_, boxes_->view(), marks.data()});
    return select_items(executor_, marks.size(), IsMarked{marks.data()});
  }

 private:
  // Shells that share a vertex are one component, so there only the edges may join triangles.
  BufferOf<Executor, uint64_t> keys_of_triangles(Surface<Executor>& surface) {
    const PackedView& mesh = surface.view();
    auto keys = executor_.template allocate<uint64_t>(mesh.triangle_count);
    if (surface.shell_counts().nonmanifold_vertices == 0) {
      executor_.for_each(keys.size(), KeyByShell{mesh, surface.shells().sets(), keys.data()});
    } else {
      if (patches_.empty()) patches_ = join_patches(surface, 1);
      executor_.for_each(keys.size(), KeyByPatch{{{patches_.data()}, 1}, keys.data()});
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
  bool has_crowded_shells_ = false;
};

}  // namespace meshgauge
