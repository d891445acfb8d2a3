// Judges and refines poses, by robust point-to-plane ICP. Many poses share each search for nearest points.
#pragma once

#include "algorithms/align/side.h"

namespace meshgauge {

// Distances are in radii of the moving side, so that shrinking it gains nothing.
struct Fit {
  Transform pose;       // From the moving side to the fixed one.
  double handicap = 0;  // Where poses fit equally, the plainer one is meant.
  double misfit = 0;    // From 0 to about 1. It counts a distant point no more than one that is clearly off.
  double worst = 0;     // The greatest distance.
  double median = 0;
  double close_share = 0;

  double rank() const { return misfit + handicap * (misfit + 0.005); }
};

// About how far apart two poses put a point, in radii.
double difference_between(const Transform& a, const Transform& b);

void sort_by_rank(std::vector<Fit>& fits);

// Keeps the best, up to `most`, of those whose poses differ by over `resolution`.
void keep_best_distinct(std::vector<Fit>& fits, size_t most, double resolution);

// The points of one side, and how to find their nearest ones on the other.
struct Direction {
  std::span<const SurfacePoint> points;
  FindNearest find_nearest;
};

class Icp {
 public:
  // `backward` may have no points.
  Icp(Direction forward, Direction backward, bool may_scale)
      : forward_(std::move(forward)), backward_(std::move(backward)), may_scale_(may_scale) {}

  void judge(std::span<Fit> fits) const;

  // Points count less as they lie beyond a reach, which starts at `widest` or less, and shrinks to the noise
  // or to `narrowest`. So an edit has no pull at the end. The noise is the distance that `shared` of the
  // points are within. It judges them too.
  void refine(std::span<Fit> fits, double widest, double narrowest, int max_steps, double shared = 0.5) const;

  // Up to `most` of the forward points that are farther than `distance`, the nearest first. The farthest ones
  // may be an edit, which no pose fits.
  std::vector<SurfacePoint> misfits_of(const Fit& fit, double distance, size_t most) const;

 private:
  // In the fixed side's coordinates.
  struct Pair {
    Vec3 moving;
    Vec3 gradient;  // Of the distance, as `moving` moves.
    double distance;
    bool is_opposed;
  };

  size_t pairs_per_pose() const { return forward_.points.size() + backward_.points.size(); }
  std::vector<Pair> pair_up(std::span<const Transform> poses) const;
  static double quantile_of(std::span<const Pair> pairs, double share);
  static void judge_by(std::span<const Pair> pairs, Fit& fit);
  double step(std::span<const Pair> pairs, double reach, Transform& pose) const;

  Direction forward_;
  Direction backward_;
  bool may_scale_;
};

}  // namespace meshgauge
