// The solid that a surface stands for: the points where the winding number of the mended surface has a
// magnitude of at least 1/2. docs/solid.md explains the method.
#pragma once

#include "algorithms/solid/boundary.h"
#include "algorithms/solid/intersections.h"
#include "algorithms/solid/solid_properties.h"
#include "algorithms/solid/volume/estimate.h"
#include "algorithms/solid/volume/nesting.h"

namespace meshgauge {

template <class Executor>
class Solid {
 public:
  // intersections() gives those of the surface before mending, if they are needed.
  Solid(const SolidBoundary<Executor>& boundary, const SolidOptions& options,
        const std::function<const Intersections<Executor>&()>& intersections)
      : executor_(boundary.mended.capped().executor()),
        box_(boundary.box),
        frame_(boundary.frame),
        mended_(boundary.mended),
        cap_winding_(boundary.cap_winding),
        properties_{.is_closed = mended_.is_closed(), .flaws = mended_.flaws()} {
    const double accuracy = options.accuracy_for(mended_.is_closed());
    face_all(1);
    if (!mended_.is_closed()) {
      estimate(implied_moments_facing_out(), accuracy, true);
    } else if (mended_.has_the_same_triangles()) {
      measure_closed(intersections(), accuracy);
    } else {
      measure_closed(find_intersections(mended_.capped(), frame_), accuracy);
    }
  }

  const SolidProperties& properties() const { return properties_; }
  const MendedSurface<Executor>& mended() const { return mended_; }
  const UnitFrame& frame() const { return frame_; }
  FramedMesh capped() const { return {mended_.capped().view(), frame_}; }
  CapWinding cap_winding() const { return cap_winding_.view(); }

  // By triangle, as algorithms/solid/volume/nesting.h says. Only a guess unless bounds_exactly().
  const int8_t* outward() const { return outward_.data(); }
  bool bounds_exactly() const { return bounds_exactly_; }

 private:
  void face_all(int8_t outward) {
    outward_ = executor_.template filled<int8_t>(capped().mesh.triangle_count, static_cast<uint8_t>(outward));
  }

  Moments implied_moments() const {
    return executor_.reduce(outward_.size(), SumOutwardMoments{capped(), outward_.data()});
  }

  // The best guess without rays is that all triangles face the same way.
  Moments implied_moments_facing_out() {
    face_all(1);
    const Moments moments = implied_moments();
    if (moments.volume >= 0) return moments;
    face_all(-1);
    return moments.times(-1);
  }

  void measure_closed(const Intersections<Executor>& intersections, double accuracy) {
    Surface<Executor>& surface = mended_.capped();
    const PackedView& mesh = surface.view();
    const uint32_t* is_intersecting = intersections.is_intersecting.data();
    if (intersections.are_ruled_out()) {
      // Nothing passes through a patch, so the winding number is the same all along each of its sides.
      auto parents = join_patches(surface, 1);
      const auto nesting = find_nesting(surface, frame_, KeyByPatch{{{parents.data()}, 1}},
                                        mesh.triangle_count, is_intersecting, 1, outward_.data());
      if (nesting && nesting->unsettled == 0) return take_as_exact(*nesting);
    }
    // Patches need not be closed, and rays correct only what closed parts imply.
    implied_moments_facing_out();
    const int8_t guess = download_one(executor_, outward());
    if (const auto nesting = find_nesting(surface, frame_, KeyByShell{mesh, surface.shells().sets()},
                                          mesh.vertex_count + 1, is_intersecting, guess, outward_.data())) {
      note_flaws(*nesting);
    }
    properties_.has_overlaps =
        properties_.has_overlaps || (intersections.total && intersections.total->crossing > 0);
    estimate(implied_moments(), accuracy, !intersections.total || intersections.total->crossing > 0);
  }

  void note_flaws(const Nesting& nesting) {
    properties_.flaws.inside_out = nesting.inside_out;
    properties_.flaws.buried = nesting.buried;
    properties_.has_overlaps = nesting.buried.count > 0;
  }

  void take_as_exact(const Nesting& nesting) {
    note_flaws(nesting);
    set_mass(implied_moments());
    bounds_exactly_ = true;
    if (properties_.flaws.nonmanifold_edges.count > 0) return;
    properties_.bodies = nesting.bodies;
    properties_.cavities = nesting.cavities;
  }

  void estimate(const Moments& implied, double accuracy, bool may_cross) {
    VolumeEstimator<Executor> estimator(executor_, capped(), outward(), implied);
    estimator.sample_overlaps(mended_.is_closed() ? 32768 : 4096);
    const Correction first = estimator.correction();
    const double capped_volume = estimator.volume();
    // Bodies that only touch leave the rays nothing to correct.
    const bool is_exact = !may_cross && first.moments.magnitude <= kRoundingShare / 8 * implied.volume;
    if (!is_exact) {
      estimator.sample_holes({mended_.caps(), frame_}, cap_winding_);
      const double effort = clamped(SolidOptions().accuracy_for(mended_.is_closed()) / accuracy, 1.0, 32.0);
      properties_.misses_accuracy = !estimator.refine(accuracy, effort * limits::kVolumeSamples);
    }
    const double volume = estimator.volume();
    if (volume > 0) set_mass(is_exact ? implied : estimator.moments());
    const bool is_nothing = properties_.mass.volume == 0;
    properties_.misses_accuracy = properties_.misses_accuracy && !is_nothing;
    properties_.error =
        is_exact || (is_nothing && estimator.is_flat()) ? 0 : estimator.error() * unit_volume();
    const double doubtful = estimator.correction().doubtful;
    properties_.doubt = mended_.is_closed() || !is_nothing
                            ? std::optional(doubtful == 0 ? 0 : doubtful / volume)
                            : std::nullopt;
    if (!is_nothing) note_windings(first, capped_volume, doubtful);
  }

  // Caps and small self-intersections also make regions of other winding numbers, which say nothing of the
  // shells.
  void note_windings(const Correction& found, double volume, double doubtful) {
    const double noise = mended_.is_closed() ? kRoundingShare * volume : 1e-3 * volume + doubtful / 2;
    properties_.has_overlaps = properties_.has_overlaps || found.multiple > noise;
    if (found.negative > 0.01 * volume + noise && properties_.flaws.inside_out.count == 0) {
      properties_.flaws.inside_out = {1, 0, box_.center()};
    }
  }

  double unit_volume() const { return 1 / (frame_.scale * frame_.scale * frame_.scale); }

  void set_mass(const Moments& moments) {
    MassProperties& mass = properties_.mass;
    mass = MassProperties::of(moments, {}, {frame_.local(box_.min), frame_.local(box_.max)});
    mass.volume *= unit_volume();
    if (mass.centroid) mass.centroid = frame_.original(*mass.centroid);
    if (mass.inertia) mass.inertia = *mass.inertia * (unit_volume() / (frame_.scale * frame_.scale));
  }

  Executor& executor_;
  Box box_;
  UnitFrame frame_;
  const MendedSurface<Executor>& mended_;
  const BuiltCapWinding<Executor>& cap_winding_;
  SolidProperties properties_;
  BufferOf<Executor, int8_t> outward_;
  bool bounds_exactly_ = false;
};

}  // namespace meshgauge
