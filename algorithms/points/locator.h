// Tells where points lie beside a surface, and keeps the trees for that.
#pragma once

#include "algorithms/points/locate.h"
#include "algorithms/solid/shape.h"
#include "algorithms/solid/unite/outer_boundary.h"
#include "mesh/spatial/obb_bvh4_build.h"

namespace meshgauge {

struct LocatingNeeds {
  bool distances = false;
  bool sides = false;
  bool windings = false;  // Of the solid's boundary.
  bool generalised_windings =
      false;  // In their place, those of the cleaned surface as it faces, with its holes open.
  bool boundary_distances = false;
};

// By row. `nearness` is whole only with `distances`.
template <class Executor>
struct Located {
  BufferOf<Executor, NearestHit> nearness;
  BufferOf<Executor, Containment> sides;
  BufferOf<Executor, NearestHit> to_other_boundary;  // Empty if the outer boundary is the mesh itself.

  const NearestHit* to_boundary() const {
    return (to_other_boundary.empty() ? nearness : to_other_boundary).data();
  }
};

// Just behind and before the centres of triangles from all over the mesh.
struct PlaceProbes {
  static constexpr const char* kName = "place_probes";
  static constexpr size_t kCount = 128;
  static constexpr double kOffset = 0x1p-16;
  FramedMesh surface;
  Vec3* probes;

  MG_HD void operator()(size_t probe) const {
    const Facet facet = surface.facet(probe / 2 * surface.mesh.triangle_count / (kCount / 2));
    probes[probe] =
        facet.center() + normalized(facet.scaled_normal()) * (probe % 2 == 0 ? kOffset : -kOffset);
  }
};

// The generalised winding number of the cleaned surface is that of its closed shells, less that of their
// fills, and plus that of the sheets.
template <class Executor>
struct OpenWinding {
  explicit OpenWinding(const SolidBoundary<Executor>& solid)
      : tree(solid.closed->executor(), closed_shells(solid.mended)->view(), solid.closed->bulk_box(),
             solid.frame),
        caps(caps_of(solid)) {}

  static EditableSurface<Executor> closed_shells(const MendedSurface<Executor>& mended) {
    EditableSurface<Executor> closed(mended.filled());
    mended.apply_signs(closed, mended.shell_numbers().size(), [](const Shell& shell) {
      return shell.role == ShellRole::kBody || shell.role == ShellRole::kWall ? 1 : 0;
    });
    return closed;
  }

  static BuiltCapWinding<Executor> caps_of(const SolidBoundary<Executor>& solid) {
    const MendedSurface<Executor>& mended = solid.mended;
    EditableSurface<Executor> all(mended.filled());
    const size_t first = mended.has_sheets() ? 0 : mended.first_fill();
    if (mended.has_sheets()) {
      mended.apply_signs(all, mended.first_fill(),
                         [](const Shell& shell) { return shell.role == ShellRole::kSheet ? -1 : 0; });
    }
    return {all->executor(),
            {triangles_between(all->view(), first, all->view().triangle_count), solid.frame},
            solid.box};
  }

  BuiltObbBvh4<Executor> tree;
  BuiltCapWinding<Executor> caps;
};

template <class Executor>
class Locator {
 public:
  // The surface must have a triangle, and outlive it.
  explicit Locator(Surface<Executor>& surface)
      : surface_(surface), executor_(surface.executor()), frame_(surface.frame()) {}

  Surface<Executor>& surface() const { return surface_; }

  // That of its trees.
  const UnitFrame& frame() const { return frame_; }

  ObbBvh4 tree() {
    if (!tree_) tree_.emplace(executor_, surface_.view(), surface_.bulk_box(), frame_);
    return tree_->view();
  }

  // Call before asking for sides. Returns whether the mended surface is closed.
  bool use_solid(std::optional<Length> gap) {
    if (gap != gap_) {
      capped_tree_.reset();
      outer_.reset();
      outer_tree_.reset();
      open_winding_.reset();
      is_known_to_have_inside_ = false;
    }
    gap_ = gap;
    return boundary().mended.is_closed();
  }

  // These two follow use_solid().
  bool is_cut() { return boundary().is_cut(); }
  const OuterBoundary<Executor>& outer_boundary() {
    if (!outer_) outer_.emplace(boundary(), surface_.mesh().info.negative_volumes);
    return *outer_;
  }

  void require_inside() {
    if (!is_known_to_have_inside_ && !finds_clear_inside() &&
        Shape<Executor>::of(surface_).solid({gap_}).properties().mass.volume == 0) {
      throw Error(
          ErrorCode::kEmpty,
          "the mesh encloses nothing, so no point is inside it; take the unsigned 'distance', or give it a "
          "body with repair");
    }
    is_known_to_have_inside_ = true;
  }

  Located<Executor> locate(const PointList& list, LocatingNeeds needs) {
    auto order = numbered(executor_, list.count);
    auto keys = executor_.template allocate<uint64_t>(list.count);
    executor_.for_each(list.count, KeyPoints{list, keys.data()});
    executor_.sort(keys, order, KeyPoints::kBits);
    // The lanes of a warp do better with neighbours side by side.
    constexpr bool kIsHost = requires { Executor::kIsHost; };
    const PointRuns runs{list, order.data(), kIsHost ? 32 : 1};

    const bool has_windings = needs.windings || needs.generalised_windings;
    const bool has_sides = needs.sides || has_windings;
    // A point on a face that was cut away is not on the solid.
    const bool is_on_cut_solid = has_sides && is_cut();
    Surface<Executor>* outer =
        needs.boundary_distances || is_on_cut_solid ? outer_boundary().surface() : nullptr;
    const bool has_sides_by_outer = outer != nullptr && (is_on_cut_solid || !has_windings);
    Located<Executor> located;
    if (outer != nullptr) {
      if (!outer_tree_) outer_tree_.emplace(executor_, outer->view(), surface_.bulk_box(), frame_);
      located.to_other_boundary = find_nearest(runs, *outer, outer_tree_->view(), needs.boundary_distances);
    }
    if (needs.distances || !has_sides_by_outer) {
      located.nearness = find_nearest(runs, surface_, tree(),
                                      needs.distances || (needs.boundary_distances && outer == nullptr));
    }
    if (has_sides) {
      located.sides =
          find_sides(runs, has_sides_by_outer ? located.to_boundary() : located.nearness.data(), needs);
    }
    return located;
  }

 private:
  const SolidBoundary<Executor>& boundary() { return Shape<Executor>::of(surface_).boundary(gap_); }

  // Unless `is_wanted`, it looks only as far as FindSides needs.
  BufferOf<Executor, NearestHit> find_nearest(const PointRuns& runs, Surface<Executor>& surface,
                                              const ObbBvh4& its_tree, bool is_wanted) {
    const PointList& list = runs.list;
    auto found = executor_.template allocate<NearestHit>(list.count);
    const double reach = is_wanted ? kInfinity : 2 * FindSides::kClearance;
    executor_.for_each(runs.count(), FindNearest{runs, its_tree, reach, found.data()});
    if (is_wanted && executor_.reduce(list.count, CountFarPoints{list}).value > 0)
      executor_.for_each(list.count, FindNearestFromAfar{list, surface.mesh_bvh(frame_).bvh, found.data()});
    return found;
  }

  ObbBvh4 capped_tree() {
    const SolidBoundary<Executor>& solid = boundary();
    if (&*solid.closed == &Shape<Executor>::of(surface_).welded()) return tree();
    if (!capped_tree_) capped_tree_.emplace(executor_, solid.closed->view(), surface_.bulk_box(), frame_);
    return capped_tree_->view();
  }

  BufferOf<Executor, Containment> find_sides(const PointRuns& runs, const NearestHit* nearness,
                                             LocatingNeeds needs) {
    const SolidBoundary<Executor>& solid = boundary();
    const MendedSurface<Executor>& mended = solid.mended;
    const bool is_whole = mended.is_closed() && !solid.is_cut();
    const bool differs = needs.generalised_windings && (!is_whole || mended.flaws().inside_out.count > 0);
    auto sides = executor_.template allocate<Containment>(runs.list.count);
    const CapWinding caps = solid.cap_winding.view();
    FindSides find{runs,
                   nearness,
                   capped_tree(),
                   caps.box,
                   caps,
                   is_whole && mended.flaws().seams.count == 0,
                   needs.windings || (needs.generalised_windings && !differs),
                   sides.data()};
    executor_.for_each(runs.count(), find);
    if (!differs) return sides;
    if (!open_winding_) open_winding_.emplace(solid);
    find.capped = open_winding_->tree.view();
    find.caps = open_winding_->caps.view();
    find.wants_winding = find.keeps_side = true;
    executor_.for_each(runs.count(), find);
    return sides;
  }

  // A cheap test that spares most meshes the search for intersections, which the solid's volume needs.
  bool finds_clear_inside() {
    auto probes = executor_.template allocate<Vec3>(PlaceProbes::kCount);
    executor_.for_each(probes.size(), PlaceProbes{{surface_.view(), frame_}, probes.data()});
    const Located<Executor> located = locate({probes.data(), probes.size(), {{}, 1}}, {.windings = true});
    const auto nearness = executor_.download(located.to_boundary(), probes.size());
    const auto sides = download_vector(executor_, located.sides);
    for (size_t probe = 0; probe < sides.size(); ++probe) {
      if (nearness[probe].triangle == kNone && fabs(sides[probe].winding) > 0.6) return true;
    }
    return false;
  }

  Surface<Executor>& surface_;
  Executor& executor_;
  UnitFrame frame_;
  std::optional<BuiltObbBvh4<Executor>> tree_;

  std::optional<Length> gap_;
  std::optional<BuiltObbBvh4<Executor>> capped_tree_;
  std::optional<OpenWinding<Executor>> open_winding_;
  std::optional<OuterBoundary<Executor>> outer_;
  std::optional<BuiltObbBvh4<Executor>> outer_tree_;
  bool is_known_to_have_inside_ = false;
};

}  // namespace meshgauge
