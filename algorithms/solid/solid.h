// The solid that a surface stands for: the points where the winding number of the mended surface has a
// magnitude of at least 1/2. docs/solid.md explains the method.
#pragma once

#include "algorithms/solid/boundary.h"
#include "algorithms/solid/solid_properties.h"
#include "algorithms/solid/volume/estimate.h"
#include "mesh/remeshing.h"

namespace meshgauge {

struct MarkIntersectingShells {
  static constexpr const char* kName = "mark_intersecting_shells";
  const uint32_t* is_intersecting;
  const uint32_t* shells;
  uint32_t* marks;

  MG_HD void operator()(size_t triangle) const {
    if (is_intersecting[triangle] != 0 && shells[triangle] != kNone)
      shared_store(marks + shells[triangle], 1);
  }
};

// A triangle's `outward` is 1 if the solid lies behind it, -1 if it lies in front, and 0 if it lies on both
// sides.
struct SpreadOutward {
  static constexpr const char* kName = "spread_outward";
  const uint32_t* shells;
  const int8_t* by_shell;
  int8_t* outward;

  MG_HD void operator()(size_t triangle) const {
    if (shells[triangle] != kNone) outward[triangle] = by_shell[shells[triangle]];
  }
};

struct SumOutwardMoments {
  using Total = Moments;
  static constexpr const char* kName = "solid_moments";
  FramedMesh surface;
  const int8_t* outward;

  struct Gathered {
    Facet facet;
    double outward;
  };

  MG_HD Gathered gather(size_t triangle) const {
    return {facet_of(surface.mesh, triangle), static_cast<double>(outward[triangle])};
  }
  MG_HD void operator()(size_t triangle, Moments& total) const { (*this)(gather(triangle), total); }
  MG_HD void operator()(const Gathered& own, Moments& total) const {
    total.merge(Moments::of_tetrahedron(surface.frame.local(own.facet), {}).times(own.outward));
  }
};

template <class Executor>
class Solid {
 public:
  Solid(const SolidBoundary<Executor>& boundary, const SolidOptions& options)
      : executor_(boundary.closed->executor()),
        boundary_(boundary),
        mended_(boundary.mended),
        properties_{.accuracy = options.accuracy_for(mended_.is_closed()),
                    .is_closed = mended_.is_closed(),
                    .sheet_area = mended_.sheet_area(),
                    .gap = mended_.gap().value(),
                    .flaws = mended_.flaws()},
        outward_(executor_.template filled<int8_t>(capped().mesh.triangle_count, 0)) {
    look_for_backs();
    const std::vector<Shell>& shells = mended_.plan().shells;
    const bool has_walls = std::ranges::count(shells, ShellRole::kWall, &Shell::role) > 0;
    properties_.has_walls = has_walls;
    if (!has_walls && std::ranges::count(shells, ShellRole::kBody, &Shell::role) == 0) {
      spread_outward(std::vector<int8_t>(shells.size(), 1));
      if (!mended_.is_closed()) properties_.doubt.reset();
      return;
    }
    const Intersections<Executor>& intersections = mended_.intersections();
    stage_barrier(executor_);
    const bool is_settled = place_shells(intersections);
    const Moments implied = executor_.reduce(outward_.size(), SumOutwardMoments{capped(), outward_.data()});
    if (is_settled && intersections.are_ruled_out() && !has_walls && !boundary.is_cut()) {
      take_as_exact(implied);
    } else {
      estimate(implied, options, intersections.may_cross() || has_walls || boundary.is_cut());
    }
    const bool crosses = intersections.total && intersections.total->crossing > 0;
    properties_.has_overlaps = properties_.has_overlaps || (crosses && mended_.is_closed());
  }

  const SolidProperties& properties() const { return properties_; }
  const SolidBoundary<Executor>& boundary() const { return boundary_; }
  const MendedSurface<Executor>& mended() const { return mended_; }
  const UnitFrame& frame() const { return boundary_.frame; }
  Surface<Executor>& surface() const { return *boundary_.closed; }
  FramedMesh capped() const { return {surface().view(), frame()}; }
  CapWinding cap_winding() const { return boundary_.cap_winding.view(); }

  // By triangle. Only a guess unless bounds_exactly().
  const int8_t* outward() const { return outward_.data(); }
  bool bounds_exactly() const { return bounds_exactly_; }

  // There are at least so many. All that intersect something count as one.
  const BodyCounts& least_counts() const { return counts_; }

 private:
  // Only where enough of the surface faces the wrong way to be worth the rays.
  void look_for_backs() {
    constexpr double kShareThatMatters = 0.01;
    Flaws& flaws = properties_.flaws;
    const double turned = greater(flaws.inside_out_area, flaws.flipped.sum());
    if (turned > 0 && turned > kShareThatMatters * surface().areas().area())
      flaws.backs_in_sight = mended_.share_of_backs_in_sight();
  }

  void spread_outward(const std::vector<int8_t>& by_shell) {
    const auto uploaded = executor_.template upload<int8_t>(by_shell);
    const auto& numbers = mended_.shell_numbers();
    executor_.for_each(numbers.size(), SpreadOutward{numbers.data(), uploaded.data(), outward_.data()});
  }

  std::vector<uint32_t> intersecting_shells(const Intersections<Executor>& intersections) {
    const size_t count = mended_.plan().shells.size();
    if (intersections.are_ruled_out()) return std::vector<uint32_t>(count);
    auto marks = executor_.template filled<uint32_t>(count, intersections.total ? 0 : 1);
    executor_.for_each(intersections.is_intersecting.size(),
                       MarkIntersectingShells{intersections.is_intersecting.data(),
                                              mended_.shell_numbers().data(), marks.data()});
    return download_vector(executor_, marks);
  }

  // Sets `outward`. Returns whether the place of every body is certain.
  bool place_shells(const Intersections<Executor>& intersections) {
    const std::vector<Shell>& shells = mended_.plan().shells;
    const std::vector<uint32_t> is_intersecting = intersecting_shells(intersections);
    double volume_of_walls = 0;
    for (const Shell& shell : shells) volume_of_walls += shell.role == ShellRole::kWall ? shell.volume : 0;
    std::vector<int8_t> outward(shells.size(), 1);
    bool is_settled = true;
    for (size_t number = 0; number < shells.size(); ++number) {
      const Shell& shell = shells[number];
      if (shell.role == ShellRole::kWall && volume_of_walls < 0) outward[number] = -1;
      if (shell.role != ShellRole::kBody) continue;
      const bool is_cavity = shell.oriented_volume() < 0;
      // Fills are searched only where the rest doesn't cross.
      if (is_intersecting[number] != 0 || shell.grazes_another ||
          (shell.is_open && intersections.may_cross())) {
        is_settled = false;
      } else if (shell.around != (is_cavity ? 1 : 0)) {
        outward[number] = 0;
        properties_.flaws.buried.merge({1, fabs(shell.volume), frame().original(shell.box.center())});
      } else {
        ++(is_cavity ? counts_.cavities : counts_.bodies);
      }
    }
    if (!is_settled) ++counts_.bodies;
    properties_.has_overlaps = properties_.flaws.buried.count > 0;
    properties_.shared_volume = properties_.flaws.buried.sum() * unit_volume();
    spread_outward(outward);
    return is_settled;
  }

  void take_as_exact(const Moments& moments) {
    set_mass(moments);
    set_doubt(0, moments.volume / 6);
    bounds_exactly_ = !mended_.has_sheets();
    if (!mended_.is_closed() || properties_.flaws.nonmanifold_edges.count > 0) return;
    properties_.bodies = counts_.bodies;
    properties_.cavities = counts_.cavities;
  }

  void estimate(const Moments& implied, const SolidOptions& options, bool may_cross) {
    VolumeEstimator<Executor> estimator(executor_, capped(), outward(), implied);
    estimator.sample_overlaps(mended_.is_closed() ? 32768 : 2048, boundary_.is_cut());
    const Correction first = estimator.correction();
    const double capped_volume = estimator.volume();
    // Bodies that only touch leave the rays nothing to correct.
    const bool is_exact = !may_cross && first.moments.magnitude <= kRoundingShare / 8 * implied.volume;
    if (!is_exact) refine(estimator, options);
    const double volume = estimator.volume();
    if (volume > 0) set_mass(is_exact ? implied : estimator.moments());
    const bool is_nothing = properties_.mass.volume == 0;
    properties_.misses_accuracy = properties_.misses_accuracy && !is_nothing;
    properties_.error =
        is_exact || (is_nothing && estimator.is_flat()) ? 0 : estimator.error() * unit_volume();
    set_doubt(estimator.correction().doubtful, is_nothing ? 0 : volume);
    if (!boundary_.is_cut())
      properties_.shared_volume = greater(properties_.shared_volume, first.multiple * unit_volume());
    // Caps also make regions of other winding numbers, which say nothing of the shells.
    const double noise = mended_.is_closed() ? kRoundingShare * capped_volume
                                             : 1e-3 * capped_volume + estimator.correction().doubtful / 2;
    properties_.has_overlaps =
        properties_.has_overlaps || (!is_nothing && !boundary_.is_cut() && first.multiple > noise);
  }

  void refine(VolumeEstimator<Executor>& estimator, const SolidOptions& options) {
    estimator.sample_holes(boundary_.caps(), boundary_.cap_winding);
    const double usual = SolidOptions().accuracy_for(mended_.is_closed());
    // A guess isn't worth measuring closely.
    const auto accuracy = [&] {
      const double doubt = doubt_of(estimator.correction().doubtful, estimator.volume());
      return properties_.accuracy = options.accuracy.value_or(greater(usual, doubt / 8));
    };
    const double effort = clamped(usual / options.accuracy.value_or(usual), 1.0, 32.0);
    properties_.misses_accuracy = !estimator.refine(accuracy, effort * limits::kVolumeSamples);
  }

  double doubt_of(double near_walls, double volume) const {
    const double doubtful = near_walls + mended_.plan().doubtful_volume();
    if (doubtful == 0) return 0;
    return doubtful < volume ? doubtful / volume : 1;
  }

  void set_doubt(double near_walls, double volume) {
    properties_.doubt = doubt_of(near_walls, volume);
    if (volume <= 0 && !mended_.is_closed()) properties_.doubt.reset();
  }

  double unit_volume() const { return 1 / (frame().scale * frame().scale * frame().scale); }

  void set_mass(const Moments& moments) {
    MassProperties& mass = properties_.mass;
    mass = MassProperties::of(moments, {}, cap_winding().box);
    mass.volume *= unit_volume();
    if (mass.centroid) mass.centroid = frame().original(*mass.centroid);
    if (mass.inertia) mass.inertia = *mass.inertia * (unit_volume() / (frame().scale * frame().scale));
  }

  Executor& executor_;
  const SolidBoundary<Executor>& boundary_;
  const MendedSurface<Executor>& mended_;
  SolidProperties properties_;
  BufferOf<Executor, int8_t> outward_;
  BodyCounts counts_;
  bool bounds_exactly_ = false;
};

}  // namespace meshgauge
