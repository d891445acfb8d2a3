// Tells where points lie beside a surface, and keeps the trees for that.
#pragma once

#include "algorithms/points/locate.h"
#include "algorithms/solid/shape.h"
#include "mesh/spatial/obb_bvh4_build.h"

namespace meshgauge {

struct LocatingNeeds {
  bool distances = false;
  bool sides = false;
  bool windings = false;
};

// By row. `nearness` is whole only with `distances`.
template <class Executor>
struct Located {
  BufferOf<Executor, NearestHit> nearness;
  BufferOf<Executor, Containment> sides;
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
    if (!tree_) tree_.emplace(executor_, surface_.view(), surface_.surface_box(), frame_);
    return tree_->view();
  }

  // Call before asking for sides. Returns whether the mended surface is closed.
  bool use_solid(Length gap) {
    if (gap != gap_) {
      capped_tree_.reset();
      is_known_to_have_inside_ = false;
    }
    gap_ = gap;
    return boundary().mended.is_closed();
  }

  void require_inside() {
    if (!is_known_to_have_inside_ && !finds_clear_inside() &&
        Shape<Executor>::of(surface_).solid({gap_}).properties().mass.volume == 0) {
      throw Error(
          ErrorCode::kEmpty,
          "the mesh encloses nothing, so no point is inside it; take the unsigned 'distance', or give it a "
          "body with repair --remesh and --offset");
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

    Located<Executor> located{executor_.template allocate<NearestHit>(list.count)};
    const double reach = needs.distances ? kInfinity : 2 * FindSides::kClearance;
    executor_.for_each(runs.count(), FindNearest{runs, tree(), reach, located.nearness.data()});
    if (needs.distances && executor_.reduce(list.count, CountFarPoints{list}).value > 0) {
      executor_.for_each(list.count,
                         FindNearestFromAfar{list, surface_.mesh_bvh().bvh, located.nearness.data()});
    }
    if (needs.sides || needs.windings)
      located.sides = find_sides(runs, located.nearness.data(), needs.windings);
    return located;
  }

 private:
  const SolidBoundary<Executor>& boundary() { return Shape<Executor>::of(surface_).boundary(gap_); }

  ObbBvh4 capped_tree() {
    const MendedSurface<Executor>& mended = boundary().mended;
    if (mended.has_the_same_triangles() && mended.flaws().flipped.count == 0) return tree();
    if (!capped_tree_) capped_tree_.emplace(executor_, mended.capped().view(), boundary().box, frame_);
    return capped_tree_->view();
  }

  BufferOf<Executor, Containment> find_sides(const PointRuns& runs, const NearestHit* nearness,
                                             bool wants_winding) {
    const SolidBoundary<Executor>& solid = boundary();
    const Box box{frame_.local(solid.box.min), frame_.local(solid.box.max)};
    const bool lies_on_the_triangles = solid.mended.is_closed() && solid.mended.flaws().seams.count == 0;
    auto sides = executor_.template allocate<Containment>(runs.list.count);
    executor_.for_each(runs.count(), FindSides{runs, nearness, capped_tree(), box, solid.cap_winding.view(),
                                               lies_on_the_triangles, wants_winding, sides.data()});
    return sides;
  }

  // A cheap test that spares most meshes the search for intersections, which the solid's volume needs.
  bool finds_clear_inside() {
    auto probes = executor_.template allocate<Vec3>(PlaceProbes::kCount);
    executor_.for_each(probes.size(), PlaceProbes{{surface_.view(), frame_}, probes.data()});
    const Located<Executor> located = locate({probes.data(), probes.size(), {{}, 1}}, {.windings = true});
    const auto nearness = download_vector(executor_, located.nearness);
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

  Length gap_;
  std::optional<BuiltObbBvh4<Executor>> capped_tree_;
  bool is_known_to_have_inside_ = false;
};

}  // namespace meshgauge
