// Simplifies a surface, and proves how far the result strays. The collapses only estimate that, closely; the
// bound is that of `diff`.
#pragma once

#include "algorithms/distance/surface_distance.h"
#include "algorithms/simplify/decimation.h"
#include "algorithms/solid/intersections.h"
#include "core/timeline.h"
#include "mesh/weld.h"

namespace meshgauge {

struct RoundPositions {
  using Total = Range;  // Of the squares of how far they move.
  static constexpr const char* kName = "round_positions";
  PackedView mesh;
  Vec3* rounded;

  MG_HD void operator()(size_t vertex, Range& squares) const {
    const Vec3 own = mesh.position(vertex);
    rounded[vertex] = {static_cast<float>(own.x), static_cast<float>(own.y), static_cast<float>(own.z)};
    squares.add(squared_length(rounded[vertex] - own));
  }
};

// An item is a vertex. Its lock goes to the one that it is welded to.
struct PassOnLocks {
  static constexpr const char* kName = "pass_on_locks";
  const uint8_t* is_locked;
  const uint32_t* firsts;  // Null if none is welded.
  uint32_t* locks;

  MG_HD void operator()(size_t vertex) const {
    if (is_locked[vertex] != 0) shared_store(locks + (firsts == nullptr ? vertex : firsts[vertex]), 1);
  }
};

// An item is a face.
struct LockZeroLengthEdges {
  static constexpr const char* kName = "lock_zero_length_edges";
  WorkingMesh working;
  uint32_t* locks;

  MG_HD void operator()(size_t face) const {
    for (uint32_t side = 0; side < 3 && working.joins_split_vertices(face); ++side)
      shared_store(locks + working.mesh.triangle(face)[side], 1);
  }
};

// Counts the faces that were changed and intersect another, and marks their vertices.
struct MarkOffenders {
  using Total = Count;
  static constexpr const char* kName = "mark_offenders";
  PackedView mesh;
  const FaceState* states;
  const uint32_t* is_intersecting;
  uint32_t* marks;

  MG_HD void operator()(size_t face, Count& count) const {
    if (is_intersecting[face] == 0) return;
    count.value += states[face].is_changed;
    for (uint32_t side = 0; side < 3; ++side) shared_store(marks + mesh.triangle(face)[side], 1);
  }
};

// An item is a vertex of the input. It is locked if it has moved to a marked one.
struct LockDescendants {
  static constexpr const char* kName = "lock_descendants";
  const uint32_t* parents;
  const uint32_t* marks;
  uint32_t* locks;

  MG_HD void operator()(size_t vertex) const {
    size_t root = vertex;
    while (parents[root] != root) root = parents[root];
    locks[vertex] |= marks[root];
  }
};

struct GatherKeptFaces {
  using Total = Range;  // Of their errors.
  static constexpr const char* kName = "gather_kept_faces";
  const FaceState* states;
  KeptFace* kept;

  MG_HD void operator()(size_t face, Range& errors) const {
    kept[face] = states[face].kept;
    errors.add(states[face].error);
  }
};

// An upper bound on the Hausdorff distance, both ways. `estimate` is a guess at it, from above.
template <class Executor>
double bound_distance(Executor& executor, const PackedView& fine, const PackedView& coarse,
                      const SearchSpace& space, double estimate, std::optional<double> limit) {
  const UnitFrame frame{space.frame.origin,
                        space.frame.scale / 2};  // Rounding may have moved vertices outward.
  DistanceGoal goal = DistanceGoal::for_triangles(fine.triangle_count + coarse.triangle_count);
  goal.accuracy = greater(0.03 * estimate, 1e-9 * space.diagonal) * frame.scale;
  if (limit) goal.limit = *limit * frame.scale;
  // The estimate is seldom a third too high, so what is below this needs no closer look.
  double known = 0.75 * lesser(estimate, limit.value_or(kInfinity)) * frame.scale;
  double upper = 0;
  for (const auto& [from, to] : {std::pair(fine, coarse), std::pair(coarse, fine)}) {
    const BuiltBvh<Executor> bvh(executor, to, space.bulk_box, frame, BvhDetail::kFull);
    upper = greater(upper, DistanceSearch<Executor>(executor, from, frame, bvh.view()).bound(goal, known));
  }
  return upper / frame.scale;
}

template <class Executor>
class Simplifier {
 public:
  // The surface must have an area.
  Simplifier(Surface<Executor>& surface, const SimplifyProblem& problem, Timeline& timeline)
      : executor_(surface.executor()),
        problem_(problem),
        timeline_(timeline),
        space_{surface.bulk_box(), surface.frame(), surface.surface_box().diagonal()},
        working_{.mesh = surface.view(), .input = surface.view()} {
    if (problem.rounds_to_floats) round_positions();
    BufferOf<Executor, uint32_t> firsts;
    if (!surface.welding().was_done || rounding_ > 0) firsts = weld_equal_positions();
    const auto given_locks = executor_.template upload<uint8_t>(problem.is_locked);
    locks_ = executor_.template filled<uint32_t>(working_.mesh.vertex_count, 0);
    executor_.for_each(given_locks.size(), PassOnLocks{given_locks.data(), firsts.data(), locks_.data()});
    working_.is_welded_in_output = problem.rounds_to_floats;
    executor_.for_each(working_.mesh.triangle_count, LockZeroLengthEdges{working_, locks_.data()});
    wedges_ = executor_.template upload<uint32_t>(problem.wedges);
    working_.wedges = wedges_.empty() ? nullptr : wedges_.data();
    for (const AttributeLayer& layer : problem.layers) {
      layers_.push_back(executor_.template upload<AttributeLayer::Value>(layer.values));
      working_.layers[working_.layer_count++] = {layer.kind, layers_.back().data()};
    }
    working_.stars = stars_.emplace(executor_, working_.mesh).links();
  }

  Simplified run() {
    constexpr int kMaxAttempts = 6;
    const std::optional<double> limit = problem_.goal.max_distance;
    if (limit && !(*limit > 2 * rounding_)) {
      throw Error(ErrorCode::kLimit,
                  "the output's single precision alone would move vertices by more than half of "
                  "--max-distance; OBJ, PLY, OFF and 3MF keep every digit");
    }
    if (problem_.is_preview) return preview();
    // The margin lets the bound be proved without a long search.
    double max_cost = limit ? 0.995 * (*limit - rounding_) : kInfinity;
    for (int attempt = 1;; ++attempt) {
      Decimation<Executor> decimation = attempt < kMaxAttempts ? decimate(max_cost, attempt == 1) : start();
      auto kept = executor_.template allocate<KeptFace>(decimation.mesh().triangle_count);
      const double estimate =
          executor_.reduce(kept.size(), GatherKeptFaces{decimation.states(), kept.data()}).max;
      const bool is_unchanged = attempt == kMaxAttempts || kept.size() == working_.input.triangle_count;
      const double bound = is_unchanged ? rounding_
                                        : bound_distance(executor_, working_.input, decimation.mesh(), space_,
                                                         estimate + rounding_, limit);
      timeline_.lap("bound");
      if (!limit || bound <= *limit) return {executor_.download(kept.data(), kept.size()), bound};
      max_cost *= clamped(0.97 * *limit / bound, 0.5, 0.97) / attempt;
    }
  }

 private:
  void round_positions() {
    rounded_ = executor_.template allocate<Vec3>(working_.mesh.vertex_count);
    const double square =
        executor_.reduce(rounded_.size(), RoundPositions{working_.mesh, rounded_.data()}).max;
    if (!is_finite(square)) {
      throw Error(ErrorCode::kLimit,
                  "a coordinate is over the limit of the output's single precision, 3.4e38");
    }
    rounding_ = sqrt(square) * (1 + 0x1p-40);
    working_.mesh.positions = rounded_.data();
  }

  // Returns the number that each vertex gets, or nothing if none changes.
  BufferOf<Executor, uint32_t> weld_equal_positions() {
    const PackedView mesh = working_.mesh;
    BufferOf<Executor, uint32_t> firsts;
    if (count_duplicates(executor_, mesh.vertex_count, SamePosition<PackedView>{mesh}, &firsts) == 0)
      return {};
    welded_ = executor_.template allocate<Triangle>(mesh.triangle_count);
    executor_.for_each(welded_.size(), CopyTriangles{mesh.triangles, welded_.data()});
    executor_.for_each(welded_.size(), RenumberTriangles{firsts.data(), welded_.data()});
    working_.mesh.triangles = welded_.data();
    working_.has_welded_vertices = true;
    return firsts;
  }

  Simplified preview() {
    Decimation<Executor> decimation = start();
    decimation.run({problem_.goal.max_distance.value_or(kInfinity), problem_.goal.triangles, true},
                   locks_.data());
    auto kept = executor_.template allocate<KeptFace>(decimation.mesh().triangle_count);
    executor_.reduce(kept.size(), GatherKeptFaces{decimation.states(), kept.data()});
    return {executor_.download(kept.data(), kept.size()), kInfinity};
  }

  Decimation<Executor> start() { return {executor_, working_, space_}; }

  Decimation<Executor> decimate(double max_cost, bool is_first_attempt) {
    if (is_first_attempt) stage_barrier(executor_);
    Decimation<Executor> decimation =
        decimate_hastily({max_cost / kHastyShare, kHastyFactor * problem_.goal.triangles, true});
    timeline_.lap("coarsen");
    if (is_first_attempt) stage_barrier(executor_);
    decimation.run({max_cost, problem_.goal.triangles, false}, locks_.data());
    timeline_.lap("collapse");
    if (is_first_attempt) stage_barrier(executor_);
    return decimation;
  }

  // Small errors seldom make triangles intersect, so that is looked for only at the end. The places where
  // they do are left to the careful phase.
  Decimation<Executor> decimate_hastily(const Phase& phase) {
    constexpr size_t kWorthRetrying = 30'000;
    auto locks = executor_.template filled<uint32_t>(locks_.size(), 0);
    const auto themselves = numbered(executor_, locks.size());
    executor_.for_each(locks.size(), LockDescendants{themselves.data(), locks_.data(), locks.data()});
    for (int attempts = working_.mesh.triangle_count < kWorthRetrying ? 1 : 4; attempts > 0; --attempts) {
      Decimation<Executor> decimation = start();
      if (decimation.mesh().triangle_count <= phase.triangles) return decimation;
      decimation.run(phase, locks.data());
      Surface<Executor> result(executor_, decimation.mesh());
      const Intersections<Executor> found = find_intersections(result, space_.frame);
      if (!found.total) break;
      auto marks = executor_.template filled<uint32_t>(locks.size(), 0);
      const MarkOffenders mark{decimation.mesh(), decimation.states(), found.is_intersecting.data(),
                               marks.data()};
      if (executor_.reduce(decimation.mesh().triangle_count, mark).value == 0) return decimation;
      executor_.for_each(locks.size(), LockDescendants{decimation.parents(), marks.data(), locks.data()});
    }
    return start();
  }

  // The hasty phase may use this part of the distance, and ends at so many times the triangles.
  static constexpr double kHastyShare = 16;
  static constexpr uint64_t kHastyFactor = 5;

  Executor& executor_;
  const SimplifyProblem& problem_;
  Timeline& timeline_;
  SearchSpace space_;
  WorkingMesh working_;
  double rounding_ = 0;  // The most that it moves a vertex.

  BufferOf<Executor, Vec3> rounded_;
  BufferOf<Executor, Triangle> welded_;
  BufferOf<Executor, uint32_t> locks_;
  BufferOf<Executor, uint32_t> wedges_;
  std::vector<BufferOf<Executor, AttributeLayer::Value>> layers_;
  std::optional<Stars<Executor, PackedView>> stars_;
};

}  // namespace meshgauge
