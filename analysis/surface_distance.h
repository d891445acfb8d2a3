// The distance from one surface to another: its maximum by branch and bound, and its mean by quadrature.
#pragma once

#include "analysis/piece_bound.h"
#include "core/atomics.h"
#include "core/comparison.h"
#include "geometry/random.h"

namespace meshgauge {

struct MarkUsedVertices {
  static constexpr const char* kName = "mark_used_vertices";
  PackedView mesh;
  uint32_t* is_used;

  MG_HD void operator()(size_t corner) const {
    shared_store(is_used + mesh.vertex_at(static_cast<uint32_t>(corner)), 1);
  }
};

struct ProbeVertices {
  using Total = Witness;
  static constexpr const char* kName = "vertex_distances";
  PackedView mesh;
  Frame frame;
  Bvh surface;
  const uint32_t* is_used;
  double* distances;  // May be null. A vertex in no triangle is not on the surface, and keeps its value.

  MG_HD void operator()(size_t vertex, Witness& witness) const {
    if (is_used[vertex] == 0) return;
    const Nearest nearest = witness.probe(surface, frame.local(mesh.position(vertex)));
    if (distances != nullptr) distances[vertex] = sqrt(nearest.squared_distance) / frame.scale;
  }
};

// A triangle is cut into n x n equal cells, with n by its area, and each cell gets one random point. Unlike
// centres, those have no bias: on a tessellated curve, centres are where the gap is widest.
struct CountCells {
  using Total = Count;
  static constexpr const char* kName = "count_cells";
  PackedView mesh;
  double cells_per_area;
  uint64_t* cells_before = nullptr;

  MG_HD uint64_t side_of(size_t triangle) const {
    return static_cast<uint64_t>(ceil(sqrt(facet_of(mesh, triangle).area() * cells_per_area)));
  }
  MG_HD void operator()(size_t triangle, Count& count) const {
    count.value += side_of(triangle) * side_of(triangle);
  }
  MG_HD void emit(size_t triangle, Count before) const { cells_before[triangle] = before.value; }
};

struct DistanceSums {
  Witness witness;
  double weight = 0;
  double distances = 0;
  double squares = 0;
  uint64_t inexact = 0;

  MG_HD void merge(const DistanceSums& other) {
    witness.merge(other.witness);
    weight += other.weight;
    distances += other.distances;
    squares += other.squares;
    inexact += other.inexact;
  }
};

struct ProbeCells {
  using Total = DistanceSums;
  static constexpr const char* kName = "mean_distance";
  CountCells cells;
  Frame frame;
  Bvh surface;

  MG_HD void operator()(size_t sample, DistanceSums& sums) const {
    const size_t triangle = first_failing(0, cells.mesh.triangle_count,
                                          [&](size_t each) { return cells.cells_before[each] <= sample; }) -
                            1;
    const uint64_t side = cells.side_of(triangle);
    const uint64_t cell = sample - cells.cells_before[triangle];
    const uint64_t row = cell / side;
    const auto n = static_cast<double>(side);
    const Vec2 offset = random_in_triangle(0, 2 * sample);
    Vec2 place{(static_cast<double>(cell % side) + offset.x) / n, (static_cast<double>(row) + offset.y) / n};
    // The square's cells beyond the diagonal, turned about its centre, are the triangle's upside-down ones.
    if (row + cell % side >= side) place = {1 - place.x, 1 - place.y};
    const Facet facet = frame.local(facet_of(cells.mesh, triangle));
    const Nearest nearest = sums.witness.probe(surface, facet.at(place));
    const double weight = facet.area() / (n * n);
    sums.merge({{},
                weight,
                weight * sqrt(nearest.squared_distance),
                weight * nearest.squared_distance,
                nearest.squared_floor < nearest.squared_distance ? 1U : 0U});
  }
};

// The pieces of one round: at first the mesh's own triangles.
struct Pieces {
  PackedView mesh;
  Frame frame;
  const Facet* split;

  MG_HD Facet operator[](size_t index) const {
    return split == nullptr ? frame.local(facet_of(mesh, index)) : split[index];
  }
};

// The bounds are squares.
struct RoundTotal {
  Witness witness;
  double settled_bound = 0;
  double open_bound = 0;

  MG_HD void merge(const RoundTotal& other) {
    witness.merge(other.witness);
    settled_bound = greater(settled_bound, other.settled_bound);
    open_bound = greater(open_bound, other.open_bound);
  }
};

struct BoundPieces {
  using Total = RoundTotal;
  static constexpr const char* kName = "bound_pieces";
  Pieces pieces;
  Bvh surface;
  double threshold;
  uint8_t* is_open;

  MG_HD void operator()(size_t index, RoundTotal& total) const {
    const Facet piece = pieces[index];
    const double bound = PieceBound(surface, piece, threshold, total.witness).squared_bound();
    const bool open = bound > threshold * threshold;
    is_open[index] = open ? 1 : 0;
    total.merge({{}, open ? 0 : bound, open ? bound : 0});
  }
};

struct SplitOpenPieces {
  using Total = Count;
  static constexpr const char* kName = "split_pieces";
  Pieces pieces;
  const uint8_t* is_open;
  Facet* quarters = nullptr;

  // Across the longest edge, so that needles get shorter and not more numerous.
  static MG_HD Facet half(const Facet& facet, int which) {
    const auto& [a, b, c] = facet;
    const double ab = squared_length(b - a);
    const double bc = squared_length(c - b);
    const double ca = squared_length(a - c);
    if (ab >= bc && ab >= ca) return {which == 0 ? a : b, (a + b) * 0.5, c};
    if (bc >= ca) return {which == 0 ? b : c, (b + c) * 0.5, a};
    return {which == 0 ? c : a, (c + a) * 0.5, b};
  }

  MG_HD void operator()(size_t index, Count& count) const { count.value += size_t{4} * is_open[index]; }
  MG_HD void emit(size_t index, Count before) const {
    for (int quarter = 0; is_open[index] != 0 && quarter < 4; ++quarter) {
      quarters[before.value + quarter] = half(half(pieces[index], quarter / 2), quarter % 2);
    }
  }
};

// All lengths are in the frame's units.
struct DistanceGoal {
  double accuracy;
  std::optional<double> limit;
  double rounding;  // What the bounds must allow for.
  uint64_t most_steps;
  uint64_t most_pieces;

  // Pieces within this need no closer look. Near the limit it is tighter, so that the limit gets decided.
  double threshold(double lower) const {
    const double aim = limit && lower - rounding <= *limit
                           ? greater(lesser(accuracy, *limit - lower + rounding), accuracy / 1024)
                           : accuracy;
    return lower + greater(aim - 3 * rounding, rounding);
  }

  bool is_decided(double lower, double upper) const {
    return limit && (upper + rounding <= *limit || lower - rounding > *limit);
  }
};

template <class Executor>
class DistanceSearch {
 public:
  DistanceSearch(Executor& executor, const PackedView& mesh, const Frame& frame, const Bvh& surface)
      : executor_(executor), mesh_(mesh), frame_(frame), surface_(surface) {}

  // `vertex_distances` may be null.
  OneWayDistance run(double area, const DistanceGoal& goal, double* vertex_distances) {
    OneWayDistance result;
    auto is_used = executor_.template filled<uint32_t>(mesh_.vertex_count, 0);
    executor_.for_each(3 * mesh_.triangle_count, MarkUsedVertices{mesh_, is_used.data()});
    witness_ = executor_.reduce(mesh_.vertex_count,
                                ProbeVertices{mesh_, frame_, surface_, is_used.data(), vertex_distances});
    if (area > 0) average(area, result);
    const double upper = branch_and_bound(goal);
    result.lower = greater(0.0, lower() - goal.rounding) / frame_.scale;
    result.upper = (greater(upper, lower()) + goal.rounding) / frame_.scale;
    result.at = frame_.origin + witness_.point / frame_.scale;
    return result;
  }

  // Whether the mean may be too high, because some searches were cut short.
  bool mean_is_inexact() const { return mean_is_inexact_; }

 private:
  double lower() const { return sqrt(witness_.squared_distance); }

  void average(double area, OneWayDistance& result) {
    constexpr double kFewestSamples = 32768;
    CountCells cells{mesh_, kFewestSamples / area};
    const auto tally = executor_.tally(mesh_.triangle_count, cells);
    auto cells_before = executor_.template allocate<uint64_t>(mesh_.triangle_count);
    cells.cells_before = cells_before.data();
    executor_.emit(tally, cells);
    const DistanceSums sums = executor_.reduce(tally.total.value, ProbeCells{cells, frame_, surface_});
    witness_.merge(sums.witness);
    mean_is_inexact_ = sums.inexact > 0;
    if (sums.weight == 0) return;
    result.mean = sums.distances / sums.weight / frame_.scale;
    result.rms = sqrt(sums.squares / sums.weight) / frame_.scale;
  }

  // Each round has one threshold, so no piece's fate depends on the order of the others.
  double branch_and_bound(const DistanceGoal& goal) {
    constexpr int kMostRounds = 64;
    BufferOf<Executor, Facet> split;
    size_t count = mesh_.triangle_count;
    double settled = 0;
    double upper = kInfinity;
    for (int round = 0; round < kMostRounds; ++round) {
      const Pieces pieces{mesh_, frame_, split.data()};
      auto is_open = executor_.template allocate<uint8_t>(count);
      const RoundTotal total =
          executor_.reduce(count, BoundPieces{pieces, surface_, goal.threshold(lower()), is_open.data()});
      witness_.merge(total.witness);
      settled = greater(settled, total.settled_bound);
      upper = lesser(upper, sqrt(greater(settled, total.open_bound)));
      // Once a limit is decided, more accuracy is worth only a little work.
      const uint64_t most_steps = goal.is_decided(lower(), upper) ? goal.most_steps / 16 : goal.most_steps;
      if (total.open_bound == 0 || upper <= goal.threshold(lower()) || witness_.steps > most_steps) break;

      const auto tally = executor_.tally(count, SplitOpenPieces{pieces, is_open.data()});
      count = tally.total.value;
      if (count > goal.most_pieces) break;
      auto quarters = executor_.template allocate<Facet>(count);
      executor_.emit(tally, SplitOpenPieces{pieces, is_open.data(), quarters.data()});
      split = std::move(quarters);
    }
    return upper;
  }

  Executor& executor_;
  PackedView mesh_;
  Frame frame_;
  Bvh surface_;
  Witness witness_;
  bool mean_is_inexact_ = false;
};

}  // namespace meshgauge
