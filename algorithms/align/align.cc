// Tries starts in stages, from the cheapest on, until a pose is proved to be within the tolerance.
#include "algorithms/align/align.h"

#include "algorithms/align/starts.h"
#include "algorithms/measure/field_sink.h"

namespace meshgauge {
namespace {

// In radii.
constexpr double kExact = 2e-5;
constexpr double kRough = 2e-3;

constexpr size_t kMaxFits = 8;

// What is within rounding of a quarter turn, a scale of 1 or no shift becomes just that. `centre` stays where
// it goes.
Transform snapped(const Transform& found, Vec3 centre, double radius) {
  constexpr double kRounding = 2e-6;
  const double scale = fabs(found.scale() - 1) < kRounding ? 1 : found.scale();
  const Vec3 x = normalized(found.x);
  const Vec3 y = normalized(found.y - x * dot(x, found.y));
  std::array axes{x, y, cross(x, y) * (found.mirrors() ? -1 : 1)};
  const auto rounded = [](Vec3 axis) { return Vec3{round(axis.x), round(axis.y), round(axis.z)}; };
  if (std::ranges::all_of(axes, [&](Vec3 axis) { return length(axis - rounded(axis)) < kRounding; }))
    std::ranges::transform(axes, axes.begin(), rounded);
  Transform result{axes[0] * scale, axes[1] * scale, axes[2] * scale};
  result.origin = found.point(centre) - result.direction(centre);
  if (length(result.origin) < kRounding * radius * scale) result.origin = {};
  return result;
}

class PoseSearch {
 public:
  // `tolerance` is in the first surface's unit.
  PoseSearch(Side& moving, Side& fixed, bool moves_first, const AlignRequest& request, double tolerance)
      : moving_(moving),
        fixed_(fixed),
        moves_first_(moves_first),
        request_(request),
        tolerance_(tolerance),
        may_scale_(request.freedom.motion == Motion::kSimilar && !moving.is_point() && !fixed.is_point()),
        rigid_scale_(moving.radius() / fixed.radius()),
        starts_(moving, fixed, may_scale_ ? 1 : rigid_scale_, request.freedom.may_mirror) {}

  Alignment run() {
    if (request_.freedom.motion == Motion::kInPlace) {
      fits_ = {starts_.plain().front()};
      icp().judge(fits_);
      prove_best();
      return {{}, proven_, tolerance_};
    }
    const bool is_proven = try_starts(starts_.plain()) || try_congruent_triangles() ||
                           try_starts(starts_.by_spinning()) ||
                           (needs_global_search() && search_globally()) || try_symmetries();
    if (!is_proven && !request_.limit) {
      if (!fits_but_for_noise()) follow_the_exact_part();
      decide_between_rivals();
    }
    if (fits_.empty()) return {};
    return {second_onto_first(fits_.front()), proven_, tolerance_};
  }

 private:
  bool is_two_way() const { return !request_.is_one_way; }

  // With the first `count` probes of each side.
  Icp icp(size_t count = SIZE_MAX) const {
    const auto probes_of = [](const Side& side, size_t most) {
      return std::span(side.probes()).first(lesser(most, side.probes().size()));
    };
    // From one side alone it takes as many.
    return {{probes_of(moving_, is_two_way() ? count : greater(count, 2 * count)), fixed_.nearest_finder()},
            {probes_of(fixed_, is_two_way() ? count : 0), moving_.nearest_finder()},
            may_scale_};
  }

  // The moving side's radius, in the first surface's unit.
  double radius_at(const Fit& fit) const {
    return moves_first_ ? moving_.radius() : fixed_.radius() * fit.pose.scale();
  }

  Transform moving_onto_fixed(const Fit& fit) const {
    if (request_.freedom.motion == Motion::kInPlace) return {};
    return snapped(fixed_.placement() * fit.pose * moving_.placement().inverse_similarity(),
                   moving_.placement().origin, moving_.radius());
  }

  Transform second_onto_first(const Fit& fit) const {
    return moves_first_ ? moving_onto_fixed(fit).inverse_similarity() : moving_onto_fixed(fit);
  }

  // Bounds the distance of the best fit. Where that is greater than its probes show, the place becomes a
  // probe, and all fits are judged anew.
  double bound_best(double accuracy, std::optional<double> limit) {
    const Fit best = fits_.front();
    const Transform forward = moving_onto_fixed(best);
    const double known = best.worst * radius_at(best);
    bool has_witness = false;
    const auto bound = [&](Side& from, Side& to, const Transform& move, double unit) {
      const DistanceAnswer answer = to.surface().distance_from(
          from.surface(), move,
          {known / unit, accuracy / unit, only_if(limit.has_value(), limit.value_or(0) / unit)});
      if (answer.farthest && answer.upper * unit > limit.value_or(0)) {
        from.add_witness(*answer.farthest);
        has_witness = true;
      }
      return answer.upper * unit;
    };
    double upper = bound(moving_, fixed_, forward, moves_first_ ? 1 / forward.scale() : 1);
    if (is_two_way() && upper <= limit.value_or(kInfinity)) {
      upper = greater(
          upper, bound(fixed_, moving_, forward.inverse_similarity(), moves_first_ ? 1 : forward.scale()));
    }
    if (has_witness) icp().judge(fits_);
    sort_by_rank(fits_);
    return upper;
  }

  bool prove_best() {
    constexpr int kMaxProofs = 8;
    const double coarsest = lesser(tolerance_, kAlignedTolerance.given(first().diagonal()));
    while (!fits_.empty() && fits_.front().worst * radius_at(fits_.front()) <= tolerance_ &&
           proofs_++ < kMaxProofs) {
      const Transform tried = fits_.front().pose;
      const double accuracy =
          clamped(4 * fits_.front().worst * radius_at(fits_.front()), coarsest / 10, coarsest);
      if (const double upper = bound_best(accuracy, tolerance_); upper <= tolerance_) {
        proven_ = upper;
        return true;
      }
      if (fits_.front().pose == tried) break;
    }
    return false;
  }

  ProbedSurface& first() const { return (moves_first_ ? moving_ : fixed_).surface(); }

  // Those that are far behind the best won't catch up.
  static void drop_stragglers(std::vector<Fit>& fits, double best_rank) {
    std::erase_if(fits, [&](const Fit& fit) { return fit.rank() > 1.25 * best_rank + 0.03; });
  }

  void polish(std::vector<Fit> fits, double widest = 10 * kRough) {
    icp().refine(fits, widest, 1e-7, request_.limit ? 8 : 24);
    fits_.insert(fits_.end(), fits.begin(), fits.end());
    keep_best_distinct(fits_, kMaxFits, 1e-4);
  }

  bool try_starts(std::vector<Fit> starts, size_t most = 6) {
    icp(16).judge(starts);
    keep_best_distinct(starts, most, kRough);
    if (request_.limit) {
      // The centroids and axes of surfaces that are within the limit can't be far off.
      std::erase_if(starts,
                    [&](const Fit& fit) { return fit.worst > 0.25 + 4 * tolerance_ / radius_at(fit); });
    }
    if (!starts.empty() && starts.front().worst < kExact) {
      polish({starts.front()});
      if (fits_.front().worst < 5 * kExact && prove_best()) return true;
    }
    icp(40).refine(starts, 0.1, kRough, 12);
    keep_best_distinct(starts, 4, 5 * kRough);
    if (starts.empty()) return false;
    best_rough_rank_ = lesser(best_rough_rank_, starts.front().rank());
    drop_stragglers(starts, best_rough_rank_);
    if (!request_.limit) {
      polish(std::move(starts));
      return prove_best();
    }
    // Any pose within the limit will do.
    return std::ranges::any_of(starts, [&](const Fit& fit) {
      if (fit.worst > 1.5 * tolerance_ / radius_at(fit) + 3 * kRough) return false;
      polish({fit});
      return prove_best();
    });
  }

  // Such a start is exact or wrong, so no edit gets a chance to pull at it.
  bool try_congruent_triangles() {
    if (request_.limit) return false;
    std::vector<Fit> starts = starts_.by_congruent_triangles(may_scale_);
    keep_best_distinct(starts, SIZE_MAX, kRough);
    icp(16).judge(starts);
    keep_best_distinct(starts, 12, kRough);
    icp().judge(starts);
    keep_best_distinct(starts, 3, kRough);
    std::erase_if(starts, [](const Fit& fit) { return fit.close_share < 0.2; });
    std::vector<Fit> as_they_are = starts;
    polish(std::move(starts), kExact);
    fits_.insert(fits_.end(), as_they_are.begin(), as_they_are.end());
    keep_best_distinct(fits_, kMaxFits, 1e-4);
    return prove_best();
  }

  // As a scan or another tessellation does. No other pose could then do much better.
  bool fits_but_for_noise() const {
    return !fits_.empty() && fits_.front().worst < lesser(5 * kRough, 8 * fits_.front().median);
  }

  // An edit may have moved over half of the surface a little, as where it tilts large faces.
  void follow_the_exact_part() {
    if (fits_.empty() || fits_.front().median < kExact) return;
    std::vector<Fit> fits{fits_.front()};
    icp().refine(fits, fits_.front().median, 1e-7, 40, 0.15);
    fits_.push_back(fits.front());
    sort_by_rank(fits_);
  }

  bool fits_for_the_most_part() const {
    return !fits_.empty() && (fits_.front().close_share > 0.9 ||
                              (fits_.front().close_share > 0.7 && fits_.front().median < kExact));
  }

  bool needs_global_search() const {
    if (moving_.is_point() || fixed_.is_point()) return false;
    if (request_.limit) return moving_.is_isotropic() && fixed_.is_isotropic();
    return request_.is_one_way || !fits_for_the_most_part();
  }

  // A part may be of any size beside the whole.
  std::vector<double> scales_to_try() const {
    if (!may_scale_) return {rigid_scale_};
    if (request_.limit) return {1};
    if (is_two_way()) return {1, 0.85, 1.15};
    std::vector<double> scales{rigid_scale_, 1.1};
    while (scales.back() > 0.25) scales.push_back(scales.back() * 0.84);
    return scales;
  }

  bool search_globally() {
    const SampleGrid grid(fixed_.dense_samples());
    const std::vector<SurfacePoint> samples = moving_.dense_samples();
    const auto look_up = [&](std::span<const Vec3> points) {
      std::vector<SurfacePoint> nearest(points.size());
      std::ranges::transform(points, nearest.begin(), [&](Vec3 point) { return grid.nearest_to(point); });
      return nearest;
    };
    const Icp on_grid({std::span(samples).first(lesser<size_t>(64, samples.size())), look_up}, {},
                      may_scale_);
    const std::vector<double> scales = scales_to_try();
    const int rounds = request_.is_one_way ? 8 : 2;
    size_t anchor = 0;
    for (int round = 0; round < rounds; ++round) {
      std::vector<Fit> starts = round == 0 ? starts_.by_any_axes() : std::vector<Fit>();
      for (size_t tries = 0; tries < greater<size_t>(2, scales.size()); ++tries) {
        const std::vector<Fit> found =
            starts_.by_anchor(samples, anchor++, grid, scales[tries % scales.size()]);
        starts.insert(starts.end(), found.begin(), found.end());
      }
      on_grid.refine(starts, 0.1, 0.02, 6);
      keep_best_distinct(starts, 32, 0.05);
      if (try_starts(std::move(starts), 8)) return true;
      if (is_two_way() ? fits_for_the_most_part() : fits_but_for_noise()) break;
    }
    return false;
  }

  // The best fit may be right but for a turn under which the part is nearly symmetric. The points that it
  // misses say which turn.
  bool try_symmetries() {
    for (int round = 0; round < 3 && !fits_.empty(); ++round) {
      if (!request_.limit && try_starts(starts_.turns_of(fits_.front()), 4)) return true;
      const Fit best = fits_.front();
      std::vector<Fit> spins = starts_.spins_of(best);
      const double clearly_off = lesser(best.worst / 2, clamped(6 * best.median, kRough / 2, 5 * kRough));
      const std::vector<SurfacePoint> misfits =
          spins.empty() ? std::vector<SurfacePoint>() : icp().misfits_of(best, clearly_off, 12);
      if (misfits.empty()) break;
      Icp({misfits, fixed_.nearest_finder()}, {}, may_scale_).judge(spins);
      keep_best_distinct(spins, 24, 0.02);
      if (try_starts(std::move(spins))) return true;
      if (request_.limit || fits_.front().rank() > 0.9 * best.rank()) break;
    }
    return false;
  }

  // A feature that is too small for any probe to have met may still tell two poses apart.
  void decide_between_rivals() {
    for (int round = 0; round < 3 && fits_.size() > 1; ++round) {
      if (fits_[1].rank() > 1.2 * fits_[0].rank() + 0.02) return;
      const Fit best = fits_.front();
      bound_best(greater(tolerance_, 0.2 * best.worst * radius_at(best)), std::nullopt);
      if (fits_.front().pose == best.pose) return;
    }
  }

  Side& moving_;
  Side& fixed_;
  bool moves_first_;
  const AlignRequest& request_;
  double tolerance_;
  bool may_scale_;
  double rigid_scale_;  // Of a pose that keeps the size.
  Starts starts_;
  std::vector<Fit> fits_;  // The best first.
  double best_rough_rank_ = kInfinity;
  int proofs_ = 0;
  std::optional<double> proven_;
};

}  // namespace

Alignment align(ProbedSurface& first, ProbedSurface& second, const AlignRequest& request) {
  Side a(first);
  Side b(second);
  const double tolerance = request.limit.value_or(kAlignedTolerance).given(first.diagonal());
  // Only the side that is all there can be searched.
  const bool moves_first = request.is_one_way;
  return PoseSearch(moves_first ? a : b, moves_first ? b : a, moves_first, request, tolerance).run();
}

}  // namespace meshgauge
