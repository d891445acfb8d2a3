// A round's collapses are first proposed, then checked against each other and the rest of the mesh, and then
// applied.
#pragma once

#include "algorithms/simplify/choosing.h"
#include "mesh/duplicates.h"

namespace meshgauge {

struct Proposals {
  const uint32_t* winners;  // Their vertices.
  uint32_t* is_refused;     // By winner.

  // These four are by face.
  uint32_t* owners;     // The winner that changes it, or kNone.
  Triangle* triangles;  // Collapsed if it vanishes.
  FaceState* states;
  Triangle* novelties;  // The new edge or face that it would bring, sorted. Collapsed if there is none.

  MG_HD bool changes(size_t face) const { return owners[face] != kNone && is_refused[owners[face]] == 0; }
};

// An item is a winner.
struct ProposeCollapses {
  static constexpr const char* kName = "propose_collapses";
  static constexpr bool kIsSlow = true;

  // Beyond this, a face's segments would take too long.
  static constexpr uint32_t kMaxSegments = 400;

  WorkingMesh working;
  Candidates candidates;
  Proposals proposals;
  double threshold;
  double max_slack;  // A face that strays further keeps its segments.

  MG_HD void operator()(size_t winner) const {
    const uint32_t vertex = proposals.winners[winner];
    const Neighbourhood old(working, vertex);
    const uint32_t known = candidates.targets[vertex];
    proposals.is_refused[winner] = 1;
    const auto propose = [&](const Fan& fan) {
      candidates.targets[vertex] = old.ring.vertices[fan.spoke];
      candidates.costs[vertex] = measure_and_propose(old, fan, static_cast<uint32_t>(winner));
      return false;
    };
    if (known == kNone) {
      candidates.targets[vertex] = vertex;
      candidates.costs[vertex] = kInfinity;
      return candidates.for_each_valid(old, vertex, propose);
    }
    const Fan fan = old.fan_for(old.ring.spoke_to(known));
    // Another collapse may have made one of its new edges since.
    candidates.targets[vertex] = kNone;
    if (old.keeps_topology(fan)) propose(fan);
  }

 private:
  // Returns its cost.
  MG_HD_CALLED double measure_and_propose(const Neighbourhood& old, const Fan& fan, uint32_t winner) const {
    const Collapse collapse(old, fan);
    double errors[Ring::kCapacity];
    uint32_t counts[Ring::kCapacity];
    for (uint32_t number = 0; number < fan.size; ++number) errors[number] = counts[number] = 0;
    const double error =
        collapse.hand_over_segments(kInfinity, [&](uint32_t number, const Segment&, double own) {
          errors[number] = greater(errors[number], own);
          ++counts[number];
        });
    const double drift = collapse.drift();
    const double attribute_error = collapse.attribute_error();
    const double cost = greater(error, greater(drift, attribute_error));
    if (cost > threshold) return cost;

    const Ring& ring = old.ring;
    const uint32_t target = ring.vertices[fan.spoke];
    for (uint32_t face = 0; face < ring.size; ++face) {
      const uint32_t own = ring.corners[face] / 3;
      proposals.owners[own] = winner;
      proposals.triangles[own] = working.mesh.triangle(own).with(ring.corners[face] % 3, target);
      proposals.novelties[own] = {};
    }
    for (uint32_t number = 0; number < fan.size; ++number) {
      const uint32_t own = ring.corners[ring.wrapped(fan.first + number)] / 3;
      FaceState state = collapse.state_of(number, drift);
      state.error = errors[number];
      state.attribute_error = attribute_error;
      state.segment_count = errors[number] > max_slack && counts[number] <= kMaxSegments ? counts[number] : 0;
      proposals.states[own] = state;
      const uint32_t end = old.end_of_new_edge(fan, number);
      if (end != kNone) proposals.novelties[own] = Triangle{target, end, kNone}.sorted();
      if (end == kNone && fan.size == 1) proposals.novelties[own] = proposals.triangles[own].sorted();
    }
    proposals.is_refused[winner] = 0;
    return cost;
  }
};

// For count_duplicates(), over the faces.
struct SameNovelty {
  static constexpr const char* kName = "duplicate_new_edges";
  Proposals proposals;

  MG_HD bool takes_part(size_t face) const { return !key(face).collapsed(); }
  MG_HD Triangle key(size_t face) const {
    return proposals.owners[face] == kNone ? Triangle{} : proposals.novelties[face];
  }
  static MG_HD uint64_t hash(Triangle sorted) {
    return mix((uint64_t{sorted.a} << 32 | sorted.b) + kGoldenRatioBits * sorted.c);
  }
  static MG_HD bool equal(Triangle one, Triangle other) { return one == other; }
};

struct RefuseRepeatedNovelties {
  static constexpr const char* kName = "refuse_repeated_edges";
  Proposals proposals;
  const uint32_t* firsts;

  MG_HD void operator()(size_t face) const {
    if (firsts[face] != face) shared_store(proposals.is_refused + proposals.owners[face], 1);
  }
};

struct FaceTotal {
  uint64_t faces = 0;
  uint64_t segments = 0;

  MG_HD void merge(const FaceTotal& other) {
    faces += other.faces;
    segments += other.segments;
  }
};

// Writes the faces of the next round. Those that change only get room for their segments.
struct ApplyCollapses {
  using Total = FaceTotal;
  static constexpr const char* kName = "apply_collapses";
  WorkingMesh working;
  Proposals proposals;
  Triangle* triangles = nullptr;
  FaceState* states = nullptr;
  Segment* segments = nullptr;

  MG_HD void operator()(size_t face, FaceTotal& total) const {
    if (!proposals.changes(face)) return total.merge({1, working.faces[face].segment_count});
    if (!proposals.triangles[face].collapsed()) total.merge({1, proposals.states[face].segment_count});
  }

  MG_HD void emit(size_t face, FaceTotal before) const {
    const bool changes = proposals.changes(face);
    if (changes && proposals.triangles[face].collapsed()) return;
    FaceState state = (changes ? proposals.states : working.faces)[face];
    for (uint32_t index = 0; index < state.segment_count && !changes; ++index)
      segments[before.segments + index] = working.segments[state.first_segment + index];
    state.first_segment = static_cast<uint32_t>(before.segments);
    if (changes) proposals.states[face].first_segment = state.first_segment;
    triangles[before.faces] = changes ? proposals.triangles[face] : working.mesh.triangle(face);
    states[before.faces] = state;
  }
};

// An item of these two is a winner.
struct StoreSegments {
  static constexpr const char* kName = "store_segments";
  static constexpr bool kIsSlow = true;
  WorkingMesh working;
  Proposals proposals;
  const uint32_t* targets;
  Segment* segments;

  MG_HD void operator()(size_t winner) const {
    if (proposals.is_refused[winner] != 0) return;
    const uint32_t vertex = proposals.winners[winner];
    const Neighbourhood old(working, vertex);
    const Fan fan = old.fan_for(old.ring.spoke_to(targets[vertex]));
    Segment* places[Ring::kCapacity];
    bool keeps_any = false;
    for (uint32_t number = 0; number < fan.size; ++number) {
      const FaceState& state = proposals.states[old.ring.corners[old.ring.wrapped(fan.first + number)] / 3];
      places[number] = state.segment_count > 0 ? segments + state.first_segment : nullptr;
      keeps_any = keeps_any || state.segment_count > 0;
    }
    if (!keeps_any) return;
    Collapse(old, fan).hand_over_segments(kInfinity,
                                          [&](uint32_t number, const Segment& piece, double /*error*/) {
                                            if (places[number] != nullptr) *places[number]++ = piece;
                                          });
  }
};

struct RetireVertices {
  static constexpr const char* kName = "retire_vertices";
  WorkingMesh working;
  Proposals proposals;
  Candidates candidates;
  uint32_t* parents;  // By vertex: where it has moved to, or itself.

  MG_HD void operator()(size_t winner) const {
    if (proposals.is_refused[winner] != 0) return;
    const uint32_t vertex = proposals.winners[winner];
    parents[vertex] = candidates.targets[vertex];
    for (uint32_t corner = working.stars.heads[vertex]; corner != kNone;
         corner = working.stars.links[corner]) {
      const Triangle turned = triangle_from(working.mesh, corner);
      for (const uint32_t neighbour : {turned.b, turned.c}) {
        shared_store(candidates.targets + neighbour, kNone);
        shared_store(candidates.bans + neighbour, 0);
      }
    }
  }
};

struct KeepLiveVertices {
  using Total = Count;
  static constexpr const char* kName = "keep_live_vertices";
  const uint32_t* parents;
  const uint32_t* live;
  uint32_t* kept = nullptr;

  MG_HD bool stays(size_t item) const { return parents[live[item]] == live[item]; }
  MG_HD void operator()(size_t item, Count& count) const { count.value += stays(item) ? 1 : 0; }
  MG_HD void emit(size_t item, Count before) const {
    if (stays(item)) kept[before.value] = live[item];
  }
};

}  // namespace meshgauge
