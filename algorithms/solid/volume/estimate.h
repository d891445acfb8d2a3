// Refines the corrections of algorithms/solid/volume/integrals.h until the volume is as accurate as was
// asked.
#pragma once

#include <algorithm>
#include <functional>

#include "algorithms/solid/volume/integrals.h"
#include "core/exec/slow_items.h"
#include "mesh/shape_options.h"

namespace meshgauge {

struct Estimate {
  Correction correction;
  double unseen = 0;  // A volume that the samples may all have missed.

  double volume() const { return correction.moments.volume / 6; }
  double error() const { return 3 * sqrt(correction.variance) + unseen; }
};

// One integral, and the best estimate of it so far.
class RefinedEstimate {
 public:
  // With this many, memory stays at about 200 MB. Beyond, rounds are averaged.
  static constexpr double kMaxSamplesAtOnce = 0x1p22;
  using Sample = std::function<Estimate(double samples, uint64_t seed)>;

  RefinedEstimate() = default;
  RefinedEstimate(Sample sample, double samples)
      : sample_(std::move(sample)),
        samples_(samples),
        estimate_(sample_(samples, 0)),
        price_(price_of(estimate_)) {}

  const Estimate& operator*() const { return estimate_; }
  const Estimate* operator->() const { return &estimate_; }

  // Aims at an error of `goal`. False if `budget`, in samples, allows nothing better.
  bool refine(double goal, double& budget) {
    // Stratified samples do at least this well. Aiming lower saves another round, and keeps a lucky variance
    // from being what ends the search.
    const double excess = estimate_.error() / goal;
    const double wanted = samples_ * 1.5 * excess * sqrt(excess);
    // The solid of a sheet may be next to nothing. That is worth one closer look, but not the whole budget.
    const double affordable = budget / price_;
    const bool is_hopeless = !(wanted < 16 * affordable);
    if (is_hopeless && seed_ > 0) return false;
    const double next =
        std::min({is_hopeless ? lesser(16 * samples_, affordable / 16) : greater(wanted, 2 * samples_),
                  affordable, kMaxSamplesAtOnce});
    if (next < samples_) return false;
    const Estimate fresh = sample_(next, ++seed_);
    rounds_ = next == samples_ ? rounds_ + 1 : 1;
    samples_ = next;
    price_ = price_of(fresh);
    budget -= next * price_;
    Correction mean = estimate_.correction.times((rounds_ - 1) / rounds_);
    mean.merge(fresh.correction.times(1 / rounds_));
    estimate_ = {mean, fresh.unseen / rounds_};
    return true;
  }

 private:
  // Among crowded caps, one sample counts for several.
  double price_of(const Estimate& round) const {
    return greater(static_cast<double>(round.correction.steps) / samples_ / limits::kStepsPerVolumeSample,
                   1.0);
  }

  Sample sample_;
  double samples_ = 0;
  double rounds_ = 1;
  uint64_t seed_ = 0;
  Estimate estimate_;
  double price_ = 1;
};

// All in the coordinates of the frame.
template <class Executor>
class VolumeEstimator {
 public:
  // `implied` are the moments by `outward`.
  VolumeEstimator(Executor& executor, const FramedMesh& capped, const int8_t* outward, const Moments& implied)
      : executor_(executor),
        capped_(capped),
        outward_(outward),
        implied_(implied),
        box_(SampledBox::around(executor, capped)) {}

  VolumeEstimator(const VolumeEstimator&) = delete;
  VolumeEstimator& operator=(const VolumeEstimator&) = delete;
  ~VolumeEstimator() = default;

  void sample_overlaps(double samples, bool is_cut) {
    const SampledBox box = box_.grown(RayCaster::kRounding);
    const CastingCost cost = cost_in(box);
    const auto sample = [this, box, cost, is_cut](double crossings, uint64_t seed) {
      // Needles pass many rays and meet few.
      const double visits = 16 * (crossings + static_cast<double>(capped_.mesh.triangle_count));
      const RayGrid grid(box, lesser(sqrt(crossings / cost.area), visits / cost.outline), seed);
      const Crossings<Executor> found(executor_, capped_, outward_, grid,
                                      cost.area * grid.cells() * grid.cells());
      return estimate_of(grid,
                         executor_.reduce(found.list().size, IntegrateOverlaps{grid, found.list(), is_cut}));
    };
    overlaps_ = {sample, samples};
  }

  void sample_holes(const FramedMesh& caps, const BuiltCapWinding<Executor>& winding) {
    constexpr double kFirstSamples = 512;
    // The caps' winding number is at most their area over 4 pi r^2, which bounds where it can reach 1/2.
    const double max_affected = 1.4 * winding.area() * sqrt(winding.area());
    if (winding.area() == 0) return;
    const SampledBox around_caps = SampledBox::around(executor_, caps);
    const double affordable = affordable_at_first(around_caps, winding);
    holes_ = {sampler_of_holes(around_caps, winding, true, max_affected), lesser(kFirstSamples, affordable)};
    // Of a sheet, the capped solid is mostly wrong, and the solid itself is the smaller thing to measure.
    if (volume() > holes_->volume() / -3 + kRoundingShare * implied_.magnitude) return;
    implied_ = {};
    overlaps_ = {};
    holes_ = {sampler_of_holes(box_, winding, false, kInfinity), lesser(4 * kFirstSamples, affordable)};
  }

  // Whether it got there.
  bool refine(const std::function<double()>& wanted_accuracy, double budget) {
    while (error() > wanted_accuracy() * volume()) {
      const bool is_overlaps = overlaps_->error() > holes_->error();
      const double goal = wanted_accuracy() * greater(volume(), 0.0);
      const double other = (is_overlaps ? holes_ : overlaps_)->error();
      if (!(is_overlaps ? overlaps_ : holes_).refine(greater(goal - other, goal / 2), budget)) return false;
    }
    return true;
  }

  Correction correction() const {
    Correction both = overlaps_->correction;
    both.merge(holes_->correction);
    return both;
  }

  Moments moments() const {
    Moments all = implied_;
    all.merge(correction().moments);
    return all;
  }

  double volume() const { return moments().volume / 6; }
  double error() const { return Estimate{correction(), overlaps_->unseen + holes_->unseen}.error(); }
  bool is_flat() const { return min_component(box_.box.size()) < kRoundingShare * box_.box.diagonal(); }

 private:
  // A body as large as this many cells is missed less often than three standard errors are exceeded.
  static constexpr double kUnseenCells = 6;

  static Estimate estimate_of(const RayGrid& grid, const Correction& sum) {
    return {sum.times(grid.ray_volume()), kUnseenCells * grid.ray_volume() / grid.cells()};
  }

  CastingCost cost_in(const SampledBox& box) {
    return executor_.reduce(capped_.mesh.triangle_count, SumCastingCost{capped_, RayGrid(box, 2, 0)});
  }

  // The first round has no earlier one to tell its cost.
  double affordable_at_first(const SampledBox& box, const BuiltCapWinding<Executor>& winding) {
    constexpr double kFewest = 64;
    const Steps probed = reduce_slow(executor_, ProbeCost::kProbes, ProbeCost{box, winding.view()});
    const double steps_each = static_cast<double>(probed.steps + 1) / ProbeCost::kProbes;
    return greater(limits::kVolumeSamples * limits::kStepsPerVolumeSample / 8 / steps_each, kFewest);
  }

  // Away from the caps their winding number is harmonic, so if it is small on the sides of a box around them,
  // it is small everywhere outside.
  SampledBox with_room_for(const BuiltCapWinding<Executor>& winding, const SampledBox& box) {
    const double surely_enough = sqrt(winding.area() / kPi);
    double margin = max_component(box.box.size()) / 16;
    while (margin < surely_enough) {
      if (reduce_slow(executor_, ProbeSides::kProbes, ProbeSides{box.grown(margin), winding.view()}).max <
          0.25) {
        return box.grown(margin);
      }
      margin *= 2;
    }
    return box.grown(greater(surely_enough, RayCaster::kRounding));
  }

  RefinedEstimate::Sample sampler_of_holes(const SampledBox& tight, const BuiltCapWinding<Executor>& winding,
                                           bool starts_from_capped, double max_affected) {
    return [=, this, box = with_room_for(winding, tight), caps = winding.view()](double points,
                                                                                 uint64_t seed) {
      double cells = 2;
      while (cells * cells * cells < points) ++cells;
      const RayGrid grid(box, cells, seed);
      constexpr double kUsualLayers = 8;
      constexpr uint64_t kStepsPerCrossing = 64;  // More than it takes, which bounds their memory too.
      const Crossings<Executor> found(executor_, capped_, outward_, grid, kUsualLayers * cells * cells);
      Estimate estimate =
          estimate_of(grid, reduce_slow(executor_, grid.block_count(),
                                        IntegrateNearHoles{grid, found.list(), caps, starts_from_capped}));
      estimate.correction.steps += kStepsPerCrossing * found.list().size;
      estimate.unseen = lesser(estimate.unseen, max_affected);
      return estimate;
    };
  }

  Executor& executor_;
  FramedMesh capped_;
  const int8_t* outward_;
  Moments implied_;
  SampledBox box_;
  RefinedEstimate overlaps_;
  RefinedEstimate holes_;
};

}  // namespace meshgauge
