#include "algorithms/align/icp.h"

#include <numeric>

namespace meshgauge {
namespace {

// Three turns, three shifts and the scale.
constexpr size_t kUnknowns = 7;
using Unknowns = std::array<double, kUnknowns>;

class LeastSquares {
 public:
  void add(const Unknowns& slopes, double residual, double weight) {
    for (size_t row = 0; row < kUnknowns; ++row) {
      const double weighted = weight * slopes[row];
      for (size_t column = 0; column < kUnknowns; ++column) matrix_[row][column] += weighted * slopes[column];
      right_[row] -= weighted * residual;
    }
    // This holds still what nothing constrains, such as a cylinder's spin, and fades as the fit gets exact.
    damping_ += weight * (0.1 * residual * residual + 1e-12);
  }

  // By Gauss's elimination. The matrix is positive definite, so it needs no pivoting.
  Unknowns solve() {
    for (size_t row = 0; row < kUnknowns; ++row) matrix_[row][row] += damping_;
    for (size_t pivot = 0; pivot < kUnknowns; ++pivot) {
      for (size_t row = 0; row < kUnknowns; ++row) {
        if (row == pivot) continue;
        const double factor = matrix_[row][pivot] / matrix_[pivot][pivot];
        for (size_t column = pivot; column < kUnknowns; ++column)
          matrix_[row][column] -= factor * matrix_[pivot][column];
        right_[row] -= factor * right_[pivot];
      }
    }
    for (size_t row = 0; row < kUnknowns; ++row) right_[row] /= matrix_[row][row];
    return right_;
  }

 private:
  std::array<Unknowns, kUnknowns> matrix_{};
  Unknowns right_{};
  double damping_ = 0;
};

}  // namespace

double difference_between(const Transform& a, const Transform& b) {
  const double square = squared_length(a.x - b.x) + squared_length(a.y - b.y) + squared_length(a.z - b.z);
  return sqrt(square / 3 + squared_length(a.origin - b.origin)) / a.scale();
}

void sort_by_rank(std::vector<Fit>& fits) { std::ranges::stable_sort(fits, {}, &Fit::rank); }

void keep_best_distinct(std::vector<Fit>& fits, size_t most, double resolution) {
  sort_by_rank(fits);
  std::vector<Fit> kept;
  for (const Fit& fit : fits) {
    const auto is_same = [&](const Fit& other) {
      return difference_between(other.pose, fit.pose) <= resolution;
    };
    if (kept.size() < most && std::ranges::none_of(kept, is_same)) kept.push_back(fit);
  }
  fits = std::move(kept);
}

std::vector<Icp::Pair> Icp::pair_up(std::span<const Transform> poses) const {
  std::vector<Pair> pairs(poses.size() * pairs_per_pose());
  const auto add = [&](const Direction& direction, bool is_forward) {
    const size_t count = direction.points.size();
    if (count == 0) return;
    std::vector<Vec3> queries;
    queries.reserve(poses.size() * count);
    for (const Transform& pose : poses) {
      const Transform across = is_forward ? pose : pose.inverse_similarity();
      for (const SurfacePoint& point : direction.points) queries.push_back(across.point(point.position));
    }
    const std::vector<SurfacePoint> nearest = direction.find_nearest(queries);
    for (size_t number = 0; number < poses.size(); ++number) {
      const Transform& pose = poses[number];
      const double shrink = 1 / pose.scale();
      Pair* own = &pairs[number * pairs_per_pose() + (is_forward ? 0 : forward_.points.size())];
      for (size_t point = 0; point < count; ++point) {
        const SurfacePoint& found = nearest[number * count + point];
        const SurfacePoint& moving = is_forward ? direction.points[point] : found;
        const SurfacePoint& fixed = is_forward ? found : direction.points[point];
        const Vec3 moved = pose.point(moving.position);
        const double gap = length(moved - fixed.position);
        own[point] = {moved, gap > 1e-10 ? (moved - fixed.position) * (1 / gap) : fixed.normal, gap * shrink,
                      dot(pose.direction(moving.normal), fixed.normal) < 0};
      }
    }
  };
  add(forward_, true);
  add(backward_, false);
  return pairs;
}

double Icp::quantile_of(std::span<const Pair> pairs, double share) {
  std::vector<double> distances(pairs.size());
  std::ranges::transform(pairs, distances.begin(), &Pair::distance);
  const auto place = distances.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(pairs.size()));
  std::ranges::nth_element(distances, place);
  return *place;
}

// At several scales, since an edit leaves the rest exact, and another tessellation leaves all of it close.
void Icp::judge_by(std::span<const Pair> pairs, Fit& fit) {
  constexpr double kClose = 0.01;
  double sum = 0;
  double close = 0;
  fit.worst = 0;
  for (const Pair& pair : pairs) {
    const double distance = pair.distance;
    for (const double scale : {0.05, 0.01, 0.001, 0.0001}) sum += distance / (distance + scale) / 4;
    sum += pair.is_opposed ? 0.002 : 0;  // It decides which way round a flat sheet goes.
    close += distance < kClose ? 1 : 0;
    fit.worst = greater(fit.worst, distance);
  }
  const auto count = static_cast<double>(pairs.size());
  // One point may be all that tells the turns of a nearly symmetric part apart.
  fit.misfit = sum / count + 0.05 * fit.worst / (fit.worst + kClose);
  fit.median = quantile_of(pairs, 0.5);
  fit.close_share = close / count;
}

void Icp::judge(std::span<Fit> fits) const {
  constexpr size_t kPosesAtOnce = 1024;
  for (size_t first = 0; first < fits.size(); first += kPosesAtOnce) {
    const std::span<Fit> some = fits.subspan(first, lesser(kPosesAtOnce, fits.size() - first));
    std::vector<Transform> poses(some.size());
    std::ranges::transform(some, poses.begin(), &Fit::pose);
    const std::vector<Pair> pairs = pair_up(poses);
    for (size_t number = 0; number < some.size(); ++number)
      judge_by(std::span(pairs).subspan(number * pairs_per_pose(), pairs_per_pose()), some[number]);
  }
}

// One of Gauss and Newton's, with Cauchy's weights. Returns by how much it has changed the distances.
double Icp::step(std::span<const Pair> pairs, double reach, Transform& pose) const {
  constexpr double kLongestStep = 0.4;
  const double scale = pose.scale();
  LeastSquares problem;
  const auto slopes_of = [&](const Pair& pair) {
    const Vec3 arm = (pair.moving - pose.origin) * (1 / scale);
    const Vec3 torque = cross(arm, pair.gradient);
    const double growth = may_scale_ ? dot(arm, pair.gradient) - pair.distance : 0;
    return Unknowns{torque.x, torque.y, torque.z, pair.gradient.x, pair.gradient.y, pair.gradient.z, growth};
  };
  for (const Pair& pair : pairs)
    problem.add(slopes_of(pair), pair.distance, 1 / (reach * reach + pair.distance * pair.distance));
  const Unknowns change = problem.solve();
  const double size = sqrt(std::inner_product(change.begin(), change.end(), change.begin(), 0.0));
  if (!is_finite(size) || size == 0) return 0;
  const double share = lesser(1.0, kLongestStep / size);
  const Vec3 origin = pose.origin + vector_from(&change[3]) * (share * scale);
  pose = Transform::from({}, vector_from(change.data()) * (share / 2), 1,
                         Vec3{1, 1, 1} * (1 + share * change.back())) *
         pose;
  pose.origin = origin;

  double squares = 0;
  for (const Pair& pair : pairs) {
    const double moved = std::inner_product(change.begin(), change.end(), slopes_of(pair).begin(), 0.0);
    squares += moved * moved;
  }
  return share * sqrt(squares / static_cast<double>(pairs.size()));
}

void Icp::refine(std::span<Fit> fits, double widest, double narrowest, int max_steps, double shared) const {
  struct Run {
    Fit* fit;
    double reach;
    bool has_converged = false;
  };
  std::vector<Run> runs;
  for (Fit& fit : fits) runs.push_back({&fit, widest});
  for (int steps = 0; !runs.empty(); ++steps) {
    std::vector<Transform> poses(runs.size());
    std::ranges::transform(runs, poses.begin(), [](const Run& run) { return run.fit->pose; });
    const std::vector<Pair> all = pair_up(poses);
    for (size_t number = 0; number < runs.size(); ++number) {
      Run& run = runs[number];
      const auto pairs = std::span(all).subspan(number * pairs_per_pose(), pairs_per_pose());
      judge_by(pairs, *run.fit);
      if (run.has_converged || steps == max_steps || run.fit->worst <= narrowest) {
        run.fit = nullptr;
        continue;
      }
      const double noise = greater(narrowest, shared == 0.5 ? run.fit->median : quantile_of(pairs, shared));
      run.reach = greater(noise, lesser(run.reach, run.fit->worst / 2));
      const double change = step(pairs, run.reach, run.fit->pose);
      run.has_converged = run.reach <= 1.5 * noise && change < 0.15 * run.reach;
      run.reach /= change < 0.25 * run.reach ? 5 : 1.5;
    }
    std::erase_if(runs, [](const Run& run) { return run.fit == nullptr; });
  }
}

std::vector<SurfacePoint> Icp::misfits_of(const Fit& fit, double distance, size_t most) const {
  const std::vector<Pair> pairs = pair_up({&fit.pose, 1});
  std::vector<std::pair<double, size_t>> off;
  for (size_t point = 0; point < forward_.points.size(); ++point) {
    if (pairs[point].distance > distance) off.emplace_back(pairs[point].distance, point);
  }
  std::ranges::sort(off);
  off.resize(lesser(off.size(), most));
  std::vector<SurfacePoint> misfits(off.size());
  std::ranges::transform(off, misfits.begin(),
                         [&](const auto& each) { return forward_.points[each.second]; });
  return misfits;
}

}  // namespace meshgauge
