// The distance from one surface to another: its maximum by branch and bound, and its mean by quadrature.
#pragma once

#include "algorithms/distance/comparison.h"
#include "algorithms/distance/orientation.h"

namespace meshgauge {

// The pieces of one round: at first the mesh's own triangles.
struct Pieces {
  PackedView mesh;
  UnitFrame frame;
  const Facet* split;

  MG_HD Facet operator[](size_t index) const {
    return split == nullptr ? frame.local(facet_of(mesh, index)) : split[index];
  }
};

enum class PieceState : uint8_t { kPending, kSettled, kOpen };

// The bounds are squares.
struct RoundTotal {
  FarthestPoint farthest_point;
  double settled_bound = 0;
  double open_bound = 0;
  uint64_t pending = 0;

  MG_HD void merge(const RoundTotal& other) {
    farthest_point.merge(other.farthest_point);
    settled_bound = greater(settled_bound, other.settled_bound);
    open_bound = greater(open_bound, other.open_bound);
    pending += other.pending;
  }
};

struct BoundPieces {
  using Total = RoundTotal;
  static constexpr const char* kName = "bound_pieces";
  Pieces pieces;
  OtherSurface other;
  PieceState* states;

  MG_HD void operator()(size_t index, RoundTotal& total) const {
    if (states[index] != PieceState::kPending) return;
    const Facet piece = pieces[index];
    PieceBound bounder(other, piece, total.farthest_point);
    const double bound = bounder.squared_bound();
    if (bounder.stopped_at_slivers()) {
      ++total.pending;
      return;
    }
    const bool open = bound > other.threshold * other.threshold;
    states[index] = open ? PieceState::kOpen : PieceState::kSettled;
    total.merge({{}, open ? 0 : bound, open ? bound : 0});
  }
};

struct SplitOpenPieces {
  using Total = Count;
  static constexpr const char* kName = "split_pieces";
  Pieces pieces;
  const PieceState* states;
  Facet* quarters = nullptr;

  // Across the longest edge, so that needles get shorter and not more numerous.
  static MG_HD Facet half(const Facet& facet, int which) {
    const auto [a, b, c] = facet.longest_edge_first();
    return {which == 0 ? a : b, (a + b) * 0.5, c};
  }

  MG_HD void operator()(size_t index, Count& count) const {
    count.value += states[index] == PieceState::kOpen ? 4 : 0;
  }
  MG_HD void emit(size_t index, Count before) const {
    for (int quarter = 0; states[index] == PieceState::kOpen && quarter < 4; ++quarter) {
      quarters[before.value + quarter] = half(half(pieces[index], quarter / 2), quarter % 2);
    }
  }
};

// All lengths are in the frame's units.
struct DistanceGoal {
  double accuracy = 0;
  std::optional<double> limit;
  // What the bounds must allow for. Coordinates are below 1, so this is over a hundred roundings.
  double rounding = 0x1p-46;
  uint64_t max_steps = 0;
  uint64_t max_pieces = 0;
  double other_way = 0;           // How far the surfaces are known to stray in the other direction.
  bool stops_past_limit = false;  // Once the limit is exceeded, nobody asks by how much.

  // With caps on work and memory for two surfaces of this many triangles together.
  static DistanceGoal for_triangles(size_t triangles, double effort = 1) {
    const auto cap = [&](double base, double per_triangle) {
      return static_cast<uint64_t>(effort * (base + per_triangle * static_cast<double>(triangles)));
    };
    return {.max_steps = cap(2e8, 2000), .max_pieces = cap(2e6, 2)};
  }

  // Pieces within this need no closer look. Near the limit it is tighter, so that the limit gets decided.
  double threshold(double lower) const {
    double aim = accuracy;
    if (limit && lower - rounding <= *limit) {
      // A tie is given up on at a thousandth. A limit that is lost in rounding could never be met.
      const double finest = (*limit > 8 * rounding ? lesser(accuracy, *limit) : accuracy) / 1024;
      aim = greater(lesser(accuracy, *limit - lower + rounding), finest);
    }
    return lower + greater(aim - 3 * rounding, rounding);
  }

  bool is_decided(double lower, double upper) const {
    return limit && (upper + rounding <= *limit || lower - rounding > *limit);
  }
};

template <class Executor>
class DistanceSearch {
 public:
  DistanceSearch(Executor& executor, const PackedView& mesh, const UnitFrame& frame, const Bvh& surface)
      : executor_(executor), mesh_(mesh), frame_(frame), surface_(surface) {}

  // A cloud has no `area`, and its mean is that of its points. `vertex_distances` may be null.
  OneWayDistance run(std::optional<double> area, const DistanceGoal& goal, double* vertex_distances) {
    OneWayDistance result;
    auto is_used = executor_.template filled<uint32_t>(mesh_.vertex_count, 0);
    executor_.for_each(3 * mesh_.triangle_count, MarkUsedVertices{mesh_, is_used.data()});
    const DistanceSums of_vertices =
        probe_points(executor_, VertexPoints{mesh_, frame_, is_used.data(), vertex_distances},
                     mesh_.vertex_count, surface_, goal.max_steps / 4);
    farthest_point_ = of_vertices.farthest_point;
    if (!area) set_means(of_vertices, goal, result);
    if (area > 0.0) probe_cells(*area, goal, result);
    const double upper = area || of_vertices.doubt > 0 ? branch_and_bound(goal) : lower();
    result.lower = greater(0.0, lower() - goal.rounding) / frame_.scale;
    result.upper = (greater(upper, lower()) + goal.rounding) / frame_.scale;
    result.at = frame_.origin + farthest_point_.point / frame_.scale;
    return result;
  }

  // Only an upper bound on the maximum. It takes no trouble over what is within `known`, which it raises to
  // the greatest distance that it finds. Both are in the frame's units.
  double bound(const DistanceGoal& goal, double& known) {
    constexpr size_t kFacetsPerPiece = 24;
    farthest_point_ = {known * known};
    const double upper = branch_and_bound(goal, surface_.size / kFacetsPerPiece);
    known = lower();
    return greater(upper, known) + goal.rounding;
  }

  Vec3 farthest_point() const { return farthest_point_.point; }  // In the frame.

  // Whether the mean may be too high, because some searches were cut short.
  bool mean_is_inexact() const { return mean_is_inexact_; }

 private:
  double lower() const { return sqrt(farthest_point_.squared_distance); }

  void probe_cells(double area, const DistanceGoal& goal, OneWayDistance& result) {
    constexpr double kMinSamples = 32768;
    CountCells cells{mesh_, kMinSamples / area};
    const auto scan = executor_.scan(mesh_.triangle_count, cells);
    auto cells_before = executor_.template allocate<uint64_t>(mesh_.triangle_count);
    cells.cells_before = cells_before.data();
    executor_.emit(scan, cells);
    const size_t count = scan.total.value;
    auto faces_away = executor_.template allocate<uint8_t>(count);
    const CellPoints points{cells, frame_, faces_away.data()};
    const DistanceSums sums = probe_points(executor_, points, count, surface_, goal.max_steps / 4);
    farthest_point_.merge(sums.farthest_point);
    set_means(sums, goal, result);
    result.is_opposed =
        is_opposed_to(executor_, points, count, sums, surface_, greater(lower(), goal.other_way));
  }

  void set_means(const DistanceSums& sums, const DistanceGoal& goal, OneWayDistance& result) {
    // Less than this is lost in the error of the sample.
    mean_is_inexact_ = sums.doubt > 1e-4 * sums.distances + goal.rounding * sums.weight;
    if (sums.weight == 0) return;
    result.mean = sums.distances / sums.weight / frame_.scale;
    result.rms = sqrt(sums.squares / sums.weight) / frame_.scale;
  }

  // Flat regions are looked for only once enough pieces cross slivers, and again if they are too thick for a
  // tighter threshold.
  RoundTotal bound_pieces(const Pieces& pieces, size_t count, double threshold, PieceState* states) {
    constexpr size_t kFacetsPerPendingPiece = 1024;
    // A region's thickness adds to the bound, so it must be small beside the room that the threshold leaves.
    // But it should span a file's rounding, which is what `lower` is for equal surfaces.
    const double room = threshold - lower();
    const double tolerance = greater(0.5 * room, lesser(2 * lower(), room));
    if (1.5 * tolerance < flats_tolerance_) flats_.reset();
    const auto bound_pending = [&](bool stops_at_slivers) {
      const OtherSurface other{surface_, flats_ ? flats_->view() : FlatRegionsView(), threshold,
                               stops_at_slivers};
      return reduce_spread(executor_, count, BoundPieces{pieces, other, states});
    };
    RoundTotal total = bound_pending(!flats_);
    if (total.pending == 0) return total;
    if (total.pending * kFacetsPerPendingPiece >= surface_.size) {
      flats_.emplace(executor_, surface_, tolerance);
      flats_tolerance_ = tolerance;
    }
    total.merge(bound_pending(false));
    return total;
  }

  // Each round has one threshold, so no piece's fate depends on the order of the others.
  //
  // A piece over very many facets fails only after much work, so they are first split until there are
  // `min_pieces`.
  double branch_and_bound(const DistanceGoal& goal, size_t min_pieces = 0) {
    constexpr int kMaxRounds = 64;
    BufferOf<Executor, Facet> split;
    size_t count = mesh_.triangle_count;
    const auto split_open = [&](const auto& scan, const PieceState* states) {
      auto quarters = executor_.template allocate<Facet>(count = scan.total.value);
      executor_.emit(scan, SplitOpenPieces{{mesh_, frame_, split.data()}, states, quarters.data()});
      split = std::move(quarters);
    };
    while (count < min_pieces) {
      const auto all = executor_.template filled<PieceState>(count, static_cast<uint8_t>(PieceState::kOpen));
      split_open(executor_.scan(count, SplitOpenPieces{{mesh_, frame_, split.data()}, all.data()}),
                 all.data());
    }
    double settled = 0;
    double upper = kInfinity;
    for (int round = 0; round < kMaxRounds; ++round) {
      const Pieces pieces{mesh_, frame_, split.data()};
      auto states = executor_.template filled<PieceState>(count, static_cast<uint8_t>(PieceState::kPending));
      const RoundTotal total = bound_pieces(pieces, count, goal.threshold(lower()), states.data());
      farthest_point_.merge(total.farthest_point);
      settled = greater(settled, total.settled_bound);
      upper = lesser(upper, sqrt(greater(settled, total.open_bound)));
      // Once a limit is decided, more accuracy is worth only a little work.
      const uint64_t max_steps = goal.is_decided(lower(), upper) ? goal.max_steps / 16 : goal.max_steps;
      if (total.open_bound == 0 || upper <= goal.threshold(lower())) break;
      if (goal.stops_past_limit && lower() > goal.limit.value_or(kInfinity)) break;

      const auto scan = executor_.scan(count, SplitOpenPieces{pieces, states.data()});
      const uint64_t steps_per_piece = total.farthest_point.steps / count;
      count = scan.total.value;
      if (count > goal.max_pieces || farthest_point_.steps + count * steps_per_piece > max_steps) break;
      split_open(scan, states.data());
    }
    return upper;
  }

  Executor& executor_;
  PackedView mesh_;
  UnitFrame frame_;
  Bvh surface_;
  std::optional<BuiltFlatRegions<Executor>> flats_;
  double flats_tolerance_ = 0;
  FarthestPoint farthest_point_;
  bool mean_is_inexact_ = false;
};

}  // namespace meshgauge
