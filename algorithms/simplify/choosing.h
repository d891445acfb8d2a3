// The kernels that choose a round's collapses. No two vertices that move are neighbours, so no two collapses
// share a face.
#pragma once

#include "algorithms/simplify/collapse.h"
#include "core/exec/select.h"
#include "core/geometry/hash.h"

namespace meshgauge {

// Each array is by vertex.
struct Candidates {
  uint32_t* targets;  // Of its best collapse. kNone while that isn't known, and itself if it has none.
  double* costs;
  uint32_t* bans;  // Bits for the targets that would make triangles intersect.
  const uint32_t* is_locked;
  double max_cost;
  double negligible_cost;  // Below it, their order is of no concern.
  uint32_t tries;          // How many of a vertex's valid collapses are measured.

  static MG_HD uint32_t ban_of(uint32_t target) { return 1U << (mix(target) & 31); }

  static MG_HD double cost_of(const Collapse& collapse, double limit) {
    const double besides = greater(collapse.drift(), collapse.attribute_error());
    if (besides > limit) return besides;
    return greater(besides, collapse.hand_over_segments(limit, [](uint32_t, const Segment&, double) {}));
  }

  // Calls visit(fan) for the valid ones, the most promising first, until it returns false.
  template <class Visit>
  MG_HD void for_each_valid(const Neighbourhood& old, uint32_t vertex, const Visit& visit) const {
    double guesses[Ring::kCapacity + 1];
    uint32_t untried = is_locked[vertex] != 0 ? 0 : old.free_spokes();
    for (uint32_t rest = untried; rest != 0; rest &= rest - 1)
      guesses[trailing_zeros(rest)] = old.guess_for(trailing_zeros(rest));
    while (untried != 0) {
      uint32_t spoke = trailing_zeros(untried);
      for (uint32_t rest = untried; rest != 0; rest &= rest - 1) {
        if (guesses[trailing_zeros(rest)] < guesses[spoke]) spoke = trailing_zeros(rest);
      }
      untried ^= 1U << spoke;
      const Fan fan = old.fan_for(spoke);
      if ((bans[vertex] & ban_of(old.ring.vertices[spoke])) == 0 && old.keeps_shape(fan) &&
          old.keeps_topology(fan) && !visit(fan))
        return;
    }
  }

  MG_HD_CALLED void find_best(const WorkingMesh& working, uint32_t vertex) const {
    const Neighbourhood old(working, vertex);
    uint32_t target = vertex;
    double least = kInfinity;
    uint32_t tried = 0;
    for_each_valid(old, vertex, [&](const Fan& fan) {
      const double cost = cost_of(Collapse(old, fan), lesser(least, max_cost));
      // A later one must be clearly better, or rounding would choose among the flat ones.
      if (cost <= max_cost && cost < 0.97 * least) {
        least = cost;
        target = old.ring.vertices[fan.spoke];
      }
      return ++tried < tries && least > negligible_cost;
    });
    targets[vertex] = target;
    costs[vertex] = least;
  }
};

// Of each `stride` live vertices, for one.
struct FindBestCollapses {
  static constexpr const char* kName = "find_best_collapses";
  static constexpr bool kIsSlow = true;
  WorkingMesh working;
  Candidates candidates;
  const uint32_t* live;
  size_t stride;
  double* found;

  MG_HD void operator()(size_t item) const {
    const uint32_t vertex = live[item * stride];
    if (candidates.targets[vertex] == kNone) candidates.find_best(working, vertex);
    if (found != nullptr) found[item] = candidates.costs[vertex];
  }
};

// Neighbours compete by rank, as in Luby's algorithm for an independent set.
struct Contest {
  uint32_t* ranks;   // By vertex. kNone if it doesn't take part.
  uint32_t* beaten;  // By vertex: the last pass in which a neighbour came before it.
  uint32_t pass;

  MG_HD uint64_t key_of(uint32_t vertex) const { return uint64_t{stale_load(ranks + vertex)} << 32 | vertex; }
  MG_HD bool wins(uint32_t vertex) const {
    return beaten[vertex] != pass && stale_load(ranks + vertex) != kNone;
  }
};

// The cheaper come first, but costs within a factor of two are shuffled, or a smooth slope would have a
// single winner.
struct RankVertices {
  static constexpr const char* kName = "rank_vertices";
  Candidates candidates;
  Contest contest;
  const uint32_t* live;
  double threshold;

  MG_HD void operator()(size_t item) const {
    const uint32_t vertex = live[item];
    const double cost = candidates.targets[vertex] == kNone ? 0 : candidates.costs[vertex];
    const auto octave =
        static_cast<uint32_t>(bits_as<uint64_t>(greater(cost, candidates.negligible_cost)) >> 52);
    const auto shuffled = static_cast<uint32_t>(mix(uint64_t{contest.pass} << 32 | vertex) >> 44);
    contest.ranks[vertex] = cost <= threshold ? octave << 20 | shuffled : kNone;
  }
};

// An item of these two is a face.
struct MarkBeaten {
  static constexpr const char* kName = "mark_beaten";
  PackedView mesh;
  Contest contest;

  MG_HD void operator()(size_t face) const {
    const Triangle own = mesh.triangle(face);
    if (own.collapsed()) return;
    const uint64_t least =
        lesser(contest.key_of(own.a), lesser(contest.key_of(own.b), contest.key_of(own.c)));
    for (const uint32_t vertex : {own.a, own.b, own.c}) {
      if (vertex != static_cast<uint32_t>(least)) shared_store(contest.beaten + vertex, contest.pass);
    }
  }
};

struct KnockOutNeighbours {
  static constexpr const char* kName = "knock_out_neighbours";
  PackedView mesh;
  Contest contest;

  MG_HD void operator()(size_t face) const {
    const Triangle own = mesh.triangle(face);
    if (own.collapsed() || (!contest.wins(own.a) && !contest.wins(own.b) && !contest.wins(own.c))) return;
    for (const uint32_t vertex : {own.a, own.b, own.c}) {
      if (contest.beaten[vertex] == contest.pass) shared_store(contest.ranks + vertex, kNone);
    }
  }
};

struct ListWinners {
  using Total = Count;
  static constexpr const char* kName = "list_winners";
  Candidates candidates;
  Contest contest;
  const uint32_t* live;
  uint32_t* winners = nullptr;
  uint64_t* costs = nullptr;  // As bits, which sort as they do.

  MG_HD void operator()(size_t item, Count& count) const { count.value += contest.wins(live[item]) ? 1 : 0; }
  MG_HD void emit(size_t item, Count before) const {
    if (!contest.wins(live[item])) return;
    winners[before.value] = live[item];
    costs[before.value] =
        candidates.targets[live[item]] == kNone ? 0 : bits_as<uint64_t>(candidates.costs[live[item]]);
  }
};

}  // namespace meshgauge
