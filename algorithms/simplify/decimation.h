// Rounds of independent half-edge collapses, the cheapest first.
#pragma once

#include <algorithm>
#include <cfloat>

#include "algorithms/simplify/collisions.h"
#include "core/limits.h"
#include "mesh/shape_options.h"

namespace meshgauge {

// Drops the collapsed triangles that lie on the surface anyway. Any others stay as they are.
struct StartFaces {
  using Total = Count;
  static constexpr const char* kName = "start_faces";
  WorkingMesh welded;
  Triangle* triangles = nullptr;
  FaceState* states = nullptr;

  MG_HD bool stays(size_t face) const {
    const Triangle own = welded.mesh.triangle(face).sorted();
    return !own.collapsed() || welded.joins_split_vertices(face) || !welded.has_face_with(own.a, own.c);
  }
  MG_HD void operator()(size_t face, Count& count) const { count.value += stays(face) ? 1 : 0; }
  MG_HD void emit(size_t face, Count before) const {
    if (!stays(face)) return;
    const Triangle corners{corner_of(face, 0), corner_of(face, 1), corner_of(face, 2)};
    triangles[before.value] = welded.mesh.triangle(face);
    states[before.value] = {{static_cast<uint32_t>(face), corners, corners}};
  }
};

struct HasStar {
  static constexpr const char* kName = "find_used_vertices";
  const uint32_t* heads;

  MG_HD bool operator()(size_t vertex) const { return heads[vertex] != kNone; }
};

// Where a mesh lies, for the searches among its triangles.
struct SearchSpace {
  Box bulk_box;
  UnitFrame frame;
  double diagonal;
};

struct Phase {
  double max_cost;
  uint64_t triangles;  // It ends at so many.

  // A hasty one measures only the winners, lets their errors add up, and looks for no intersections.
  bool is_hasty;
};

template <class Executor>
class Decimation {
 public:
  // `welded` has its triangles, their stars and all about the input. It must outlive this.
  Decimation(Executor& executor, const WorkingMesh& welded, const SearchSpace& space)
      : executor_(executor), working_(welded), space_(space) {
    const size_t vertices = welded.mesh.vertex_count;
    const auto scan = executor.scan(welded.mesh.triangle_count, StartFaces{welded});
    triangles_ = executor.template allocate<Triangle>(scan.total.value);
    states_ = executor.template allocate<FaceState>(scan.total.value);
    executor.emit(scan, StartFaces{welded, triangles_.data(), states_.data()});
    face_count_ = scan.total.value;
    next_triangles_ = executor.template allocate<Triangle>(face_count_);
    next_states_ = executor.template allocate<FaceState>(face_count_);
    proposed_triangles_ = executor.template allocate<Triangle>(face_count_);
    proposed_states_ = executor.template allocate<FaceState>(face_count_);
    novelties_ = executor.template allocate<Triangle>(face_count_);
    live_ = select_items(executor, vertices, HasStar{welded.stars.heads});
    parents_ = numbered(executor, vertices);
    costs_ = executor.template allocate<double>(vertices);
    ranks_ = executor.template filled<uint32_t>(vertices, 0xFF);
    beaten_ = executor.template filled<uint32_t>(vertices, 0);
    point_at_faces();
  }

  const PackedView& mesh() const { return working_.mesh; }
  const FaceState* states() const { return states_.data(); }
  const uint32_t* parents() const { return parents_.data(); }

  // `is_locked` is by vertex.
  void run(const Phase& phase, const uint32_t* is_locked) {
    // Each round takes a share of what can go, so this is only a safeguard.
    constexpr int kMaxRounds = 400;
    constexpr uint32_t kTries = 5;
    auto targets = executor_.template filled<uint32_t>(parents_.size(), 0xFF);
    auto bans = executor_.template filled<uint32_t>(parents_.size(), 0);
    const double negligible = greater(1e-9 * space_.diagonal, phase.triangles == 0 ? phase.max_cost / 16 : 0);
    const Candidates candidates{targets.data(),
                                costs_.data(),
                                bans.data(),
                                is_locked,
                                phase.max_cost,
                                negligible,
                                phase.is_hasty ? 1 : kTries};
    for (int round = 0; round < kMaxRounds && face_count_ > phase.triangles; ++round) {
      Stars<Executor, PackedView> stars(executor_, working_.mesh);
      working_.stars = stars.links();
      if (!run_round(phase, candidates)) break;
    }
  }

 private:
  void point_at_faces() {
    working_.mesh.triangles = triangles_.data();
    working_.mesh.triangle_count = face_count_;
    working_.faces = states_.data();
    working_.segments = segments_.data();
  }

  // Returns whether another round is worth its time.
  bool run_round(const Phase& phase, const Candidates& candidates) {
    if (!phase.is_hasty)
      executor_.for_each(live_.size(), FindBestCollapses{working_, candidates, live_.data(), 1});
    const double threshold = threshold_for(phase, candidates);
    const size_t faces = face_count_;
    const auto winners = choose_winners(candidates, threshold, divide_up(faces - phase.triangles, 2));
    const size_t count = lesser<size_t>(winners.size(), divide_up(faces - phase.triangles, 2));
    if (count == 0) return false;

    auto is_refused = executor_.template allocate<uint32_t>(count);
    auto owners = executor_.template filled<uint32_t>(faces, 0xFF);
    const Proposals proposals{winners.data(),          is_refused.data(),
                              owners.data(),           proposed_triangles_.data(),
                              proposed_states_.data(), novelties_.data()};
    const double max_slack =
        (phase.triangles == 0 ? phase.max_cost : threshold) / (phase.triangles == 0 ? 32 : 8);
    executor_.for_each(count, ProposeCollapses{working_, candidates, proposals, threshold,
                                               phase.is_hasty ? kInfinity : max_slack});
    BufferOf<Executor, uint32_t> firsts;
    count_duplicates(executor_, faces, SameNovelty{proposals}, &firsts);
    executor_.for_each(faces, RefuseRepeatedNovelties{proposals, firsts.data()});
    if (!phase.is_hasty) {
      refuse_collisions(executor_, working_.mesh, space_.bulk_box, space_.frame,
                        kRoundingShare * space_.diagonal, proposals, count, candidates);
    }
    apply(proposals, count, candidates);
    if (phase.is_hasty) return 25 * (faces - face_count_) > faces;
    return threshold < phase.max_cost || phase.triangles > 0 || 1000 * count > faces;
  }

  // What the cheapest share of the vertices cost, by a sample.
  double threshold_for(const Phase& phase, const Candidates& candidates) {
    constexpr size_t kSamples = 1024;
    if (phase.is_hasty && phase.triangles == 0) return phase.max_cost;
    const size_t stride = divide_up(live_.size(), kSamples);
    auto found = executor_.template allocate<double>(live_.size() / stride);
    executor_.for_each(found.size(),
                       FindBestCollapses{working_, candidates, live_.data(), stride, found.data()});
    std::vector<double> costs = download_vector(executor_, found);
    std::ranges::sort(costs);
    // Towards the end only a few more are needed, and those should be the very cheapest.
    const double excess = 1 - static_cast<double>(phase.triangles) / static_cast<double>(face_count_);
    const double share = phase.is_hasty ? 0.6 : lesser(0.35, 0.02 + excess);
    const double cost = costs[static_cast<size_t>(share * static_cast<double>(costs.size()))];
    if (is_finite(cost) || is_finite(phase.max_cost))
      return clamped(cost, lesser(candidates.negligible_cost, phase.max_cost), phase.max_cost);
    // Most can't move at all, so the share is taken of the others.
    std::erase_if(costs, [](double own) { return !is_finite(own); });
    return costs.size() < 8 ? DBL_MAX : greater(costs[costs.size() / 2], candidates.negligible_cost);
  }

  // If there are more than are `needed`, the cheapest come first.
  BufferOf<Executor, uint32_t> choose_winners(const Candidates& candidates, double threshold, size_t needed) {
    Contest contest{ranks_.data(), beaten_.data(), ++passes_};
    executor_.for_each(live_.size(), RankVertices{candidates, contest, live_.data(), threshold});
    executor_.for_each(face_count_, MarkBeaten{working_.mesh, contest});
    executor_.for_each(face_count_, KnockOutNeighbours{working_.mesh, contest});
    contest.pass = ++passes_;
    executor_.for_each(face_count_, MarkBeaten{working_.mesh, contest});
    const auto scan = executor_.scan(live_.size(), ListWinners{candidates, contest, live_.data()});
    auto winners = executor_.template allocate<uint32_t>(scan.total.value);
    auto costs = executor_.template allocate<uint64_t>(scan.total.value);
    executor_.emit(scan, ListWinners{candidates, contest, live_.data(), winners.data(), costs.data()});
    if (winners.size() > needed) {
      executor_.sort(costs, winners, 63);
    } else {
      skip_steps(executor_, 1);
    }
    return winners;
  }

  void apply(const Proposals& proposals, size_t winners, const Candidates& candidates) {
    const auto scan = executor_.scan(face_count_, ApplyCollapses{working_, proposals});
    check_limit(scan.total.segments, UINT32_MAX, "edges to keep track of");
    auto segments = executor_.template allocate<Segment>(scan.total.segments);
    executor_.emit(scan, ApplyCollapses{working_, proposals, next_triangles_.data(), next_states_.data(),
                                        segments.data()});
    executor_.for_each(segments.empty() ? 0 : winners,
                       StoreSegments{working_, proposals, candidates.targets, segments.data()});
    skip_steps(executor_, segments.empty() ? 1 : 0);
    executor_.for_each(winners, RetireVertices{working_, proposals, candidates, parents_.data()});

    const auto of_live = executor_.scan(live_.size(), KeepLiveVertices{parents_.data(), live_.data()});
    auto live = executor_.template allocate<uint32_t>(of_live.total.value);
    executor_.emit(of_live, KeepLiveVertices{parents_.data(), live_.data(), live.data()});
    live_ = std::move(live);
    face_count_ = scan.total.faces;
    std::swap(triangles_, next_triangles_);
    std::swap(states_, next_states_);
    segments_ = std::move(segments);
    point_at_faces();
  }

  Executor& executor_;
  WorkingMesh working_;
  SearchSpace space_;
  uint32_t passes_ = 0;

  // Those by face keep their first size, since fresh memory is slow.
  size_t face_count_ = 0;
  BufferOf<Executor, Triangle> triangles_, next_triangles_, proposed_triangles_, novelties_;
  BufferOf<Executor, FaceState> states_, next_states_, proposed_states_;
  BufferOf<Executor, Segment> segments_;

  BufferOf<Executor, uint32_t> live_;  // The vertices that are left.
  BufferOf<Executor, uint32_t> parents_;
  BufferOf<Executor, double> costs_;
  BufferOf<Executor, uint32_t> ranks_;
  BufferOf<Executor, uint32_t> beaten_;
};

}  // namespace meshgauge
