#include "algorithms/solid/hull/quickhull.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "core/geometry/box.h"
#include "core/geometry/random.h"

namespace meshgauge {
namespace {

// A part of the hull that one thread refines. It leaves each point that would change a face of another.
struct HullRegion {
  uint8_t number = 0;
  std::vector<uint32_t> waiting;  // Faces.
  uint32_t next_slot = 0;         // Its room for new faces.
  uint32_t end_of_slots = 0;
};

class HullGrower {
 public:
  // Without a region it has the whole hull to itself.
  explicit HullGrower(PartialHull& hull, HullRegion* region = nullptr)
      : hull_(hull), faces_(hull.faces), region_(region) {}

  // Returns the steps that it took. It stops once those are over the budget.
  double grow_from(std::span<const uint32_t> faces, double budget) {
    waiting_.assign(faces.begin(), faces.end());
    while ((!waiting_.empty() || !seeds_.empty()) && steps_ <= budget) {
      const uint32_t number = next_face();
      if (faces_[number].is_waiting()) add(faces_[number].farthest, number);
    }
    return steps_;
  }

 private:
  // Growing evenly all round wastes the fewest faces. But a large hull is finished from one face after the
  // other, so that the points in use stay in the cache.
  uint32_t next_face() {
    constexpr size_t kLarge = 8192;
    if (!is_by_seed_ && (region_ != nullptr || faces_.size() > kLarge)) {
      is_by_seed_ = true;
      seeds_.assign(waiting_.begin(), waiting_.end());
      waiting_.clear();
    }
    if (waiting_.empty()) {
      waiting_.push_back(seeds_.back());
      seeds_.pop_back();
    }
    const uint32_t number = waiting_.front();
    waiting_.pop_front();
    return number;
  }

  bool owns(uint32_t face) const { return region_ == nullptr || faces_[face].region == region_->number; }

  bool has_room_for(size_t faces) const {
    return region_ == nullptr || faces <= unused_.size() + region_->end_of_slots - region_->next_slot;
  }

  // False if one of them borders on another region.
  bool remove_faces_that_see(uint32_t eye, uint32_t first) {
    removed_ = {first};
    faces_[first].is_alive = false;
    for (size_t next = 0; next < removed_.size(); ++next) {
      for (const uint32_t neighbour : faces_[removed_[next]].across) {
        steps_ += 4;
        if (!owns(neighbour)) return false;
        if (!faces_[neighbour].is_alive || hull_.plane_of(neighbour).orient3d(hull_.points[eye]) <= 0)
          continue;
        faces_[neighbour].is_alive = false;
        removed_.push_back(neighbour);
      }
    }
    return true;
  }

  uint32_t new_face(Triangle corners, uint32_t kept) {
    const HullFace face{.corners = corners, .across = {kept}, .region = faces_[kept].region};
    if (unused_.empty() && region_ == nullptr) {
      faces_.push_back(face);
      return static_cast<uint32_t>(faces_.size() - 1);
    }
    const uint32_t number = unused_.empty() ? region_->next_slot++ : unused_.back();
    if (!unused_.empty()) unused_.pop_back();
    faces_[number] = face;
    return number;
  }

  // One new face on each edge of the horizon. The removed face there then leads to it.
  void add_cone(uint32_t eye) {
    horizon_.clear();
    cone_.clear();
    for (const uint32_t old : removed_) {
      for (uint32_t side = 0; side < 3; ++side) {
        const uint32_t kept = faces_[old].across[side];
        if (!faces_[kept].is_alive) continue;
        const Triangle corners = faces_[old].corners;
        const uint32_t added = new_face({corners[side], corners[(side + 1) % 3], eye}, kept);
        *std::ranges::find(faces_[kept].across, old) = faces_[old].across[side] = added;
        horizon_.push_back(old);
        cone_.emplace_back(added, hull_.plane_of(added));
      }
    }
    for (size_t edge = 0; edge < cone_.size(); ++edge) {
      const uint32_t face = cone_[edge].first;
      uint32_t next = horizon_[edge];
      while (!faces_[next].is_alive) next = faces_[next].across[hull_.side_at(next, faces_[face].corners.b)];
      faces_[face].across[1] = next;
      faces_[next].across[2] = face;
    }
  }

  // A point that no new face sees is inside.
  void hand_to_cone(uint32_t point) {
    for (const auto& [face, plane] : cone_) {
      ++steps_;
      if (plane.orient3d(hull_.points[point]) > 0) return hull_.add_outside(face, plane, point);
    }
  }

  void add(uint32_t eye, uint32_t seeing_face) {
    if (!remove_faces_that_see(eye, seeing_face) || !has_room_for(removed_.size() + 2)) {
      for (const uint32_t face : removed_) faces_[face].is_alive = true;
      return;
    }
    add_cone(eye);
    for (const uint32_t old : removed_) {
      for (uint32_t point = faces_[old].first_outside; point != kNone;) {
        const uint32_t own = std::exchange(point, hull_.next_outside[point]);
        if (own != eye) hand_to_cone(own);
      }
    }
    for (const auto& [face, plane] : cone_) {
      if (faces_[face].is_waiting()) waiting_.push_back(face);
    }
    unused_.insert(unused_.end(), removed_.begin(), removed_.end());
  }

  PartialHull& hull_;
  HostBuffer<HullFace>& faces_;
  HullRegion* region_;
  std::vector<uint32_t> unused_;
  std::deque<uint32_t> waiting_;
  std::vector<uint32_t> seeds_;
  bool is_by_seed_ = false;
  std::vector<uint32_t> removed_;  // These three are those of the last point that was added.
  std::vector<uint32_t> horizon_;  // The removed face at each of the cone's.
  std::vector<std::pair<uint32_t, ExactPlane>> cone_;
  double steps_ = 0;
};

constexpr size_t kHullFacesInTask = 16384;

std::vector<uint32_t> waiting_faces(const PartialHull& hull, Workers& workers) {
  return workers.collect_ranges(hull.faces.size(), kHullFacesInTask, [&](size_t begin, size_t end) {
    std::vector<uint32_t> found;
    for (size_t face = begin; face < end; ++face) {
      if (hull.faces[face].is_waiting()) found.push_back(static_cast<uint32_t>(face));
    }
    return found;
  });
}

// Cuts space into regions that have equally many waiting points. Each round cuts along other axes, so that
// what lay on a border then mostly doesn't.
class HullPartition {
 public:
  static constexpr size_t kRegions = 32;

  HullPartition(const PartialHull& hull, std::span<const uint32_t> waiting, uint64_t round) : hull_(hull) {
    const auto draw = [&](uint64_t axis) { return random_fraction(axis, round) - 0.5; };
    axes_ = Axes::with_z(normalized({draw(0), draw(1), draw(2)}));
    std::vector<Place> places;
    for (size_t number = 0; number < waiting.size(); number += divide_up(waiting.size(), size_t{8192}))
      places.push_back({place_of(waiting[number]), hull.faces[waiting[number]].outside_count});
    split(1, places);
  }

  uint8_t region_of(uint32_t face) const {
    const Vec3 place = place_of(face);
    size_t node = 1;
    while (node < kRegions) node = 2 * node + (place[cuts_[node].axis] >= cuts_[node].level ? 1 : 0);
    return static_cast<uint8_t>(node - kRegions);
  }

 private:
  struct Place {
    Vec3 at;
    uint32_t points;
  };
  struct Cut {
    int axis = 0;
    double level = 0;
  };

  Vec3 place_of(uint32_t face) const {
    const auto [a, b, c] = hull_.faces[face].corners;
    return axes_(hull_.points[a] + hull_.points[b] + hull_.points[c]);
  }

  void split(size_t node, std::span<Place> places) {  // NOLINT(misc-no-recursion): five levels.
    if (node >= kRegions || places.empty()) return;
    Box box;
    uint64_t points = 0;
    for (const Place& place : places) {
      box.add(place.at);
      points += place.points;
    }
    const int axis = axis_of_max_component(box.size());
    std::ranges::stable_sort(places, {}, [&](const Place& place) { return place.at[axis]; });
    size_t middle = 0;
    for (uint64_t before = places[0].points; 2 * before < points;) before += places[++middle].points;
    cuts_.at(node) = {axis, places[middle].at[axis]};
    split(2 * node, places.first(middle));
    split(2 * node + 1, places.subspan(middle));
  }

  const PartialHull& hull_;
  Axes axes_;
  std::array<Cut, kRegions> cuts_;  // A heap.
};

// The regions don't depend on the number of threads, and nor does what becomes of each.
void grow_by_regions(PartialHull& hull, std::span<const uint32_t> waiting, uint64_t round, double budget,
                     Workers& workers) {
  constexpr size_t kRegions = HullPartition::kRegions;
  const HullPartition partition(hull, waiting, round);
  workers.run_ranges(hull.faces.size(), kHullFacesInTask, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      if (hull.faces[face].is_alive)
        hull.faces[face].region = partition.region_of(static_cast<uint32_t>(face));
    }
  });
  std::array<HullRegion, kRegions> regions;
  std::array<size_t, kRegions> points{};
  for (const uint32_t face : waiting) {
    regions.at(hull.faces[face].region).waiting.push_back(face);
    points.at(hull.faces[face].region) += hull.faces[face].outside_count;
  }
  size_t slots = hull.faces.size();
  for (size_t number = 0; number < kRegions; ++number) {
    HullRegion& region = regions.at(number);
    region.number = static_cast<uint8_t>(number);
    region.next_slot = static_cast<uint32_t>(slots);
    // Each vertex adds two faces, but most of very many points are no vertices.
    slots += lesser(2 * points.at(number), 256 * region.waiting.size()) + 64;
    region.end_of_slots = static_cast<uint32_t>(slots);
  }
  if (slots >= kNone) return;
  hull.faces.resize(slots);
  std::array<double, kRegions> steps{};
  workers.run(kRegions, [&](size_t number, unsigned /*worker*/) {
    HullRegion& region = regions.at(number);
    steps.at(number) = HullGrower(hull, &region).grow_from(region.waiting, budget / kRegions);
    for (size_t slot = region.next_slot; slot < region.end_of_slots; ++slot)
      hull.faces[slot] = {.is_alive = false};
  });
  hull.steps = std::accumulate(steps.begin(), steps.end(), hull.steps);
}

}  // namespace

PartialHull::PartialHull(HostBuffer<Vec3> all, std::array<uint32_t, 4> start)
    : points(std::move(all)), next_outside(points.size()) {
  const auto [a, b, c, d] = start;
  faces.append(std::to_array<HullFace>(
      {{{a, b, c}, {1, 2, 3}}, {{b, a, d}, {0, 3, 2}}, {{c, b, d}, {0, 1, 3}}, {{a, c, d}, {0, 2, 1}}}));
  const std::array planes{plane_of(0), plane_of(1), plane_of(2), plane_of(3)};
  for (uint32_t point = 0; point < points.size(); ++point) {
    const auto* const plane = std::ranges::find_if(
        planes, [&](const ExactPlane& each) { return each.orient3d(points[point]) > 0; });
    if (plane != planes.end()) add_outside(static_cast<uint32_t>(plane - planes.begin()), *plane, point);
  }
}

bool finish_hull(PartialHull& hull, double budget, Workers& workers) {
  constexpr size_t kLeastFaces = 16 * HullPartition::kRegions;
  constexpr uint64_t kLeastPoints = 8192;
  std::vector<uint32_t> waiting = waiting_faces(hull, workers);
  for (uint64_t round = 0, earlier = UINT64_MAX; waiting.size() >= kLeastFaces; ++round) {
    uint64_t points = 0;
    for (const uint32_t face : waiting) points += hull.faces[face].outside_count;
    if (points < kLeastPoints || points > earlier / 10 * 9) break;
    earlier = points;
    grow_by_regions(hull, waiting, round, (budget - hull.steps) / 2, workers);
    waiting = waiting_faces(hull, workers);
  }
  hull.steps += HullGrower(hull).grow_from(waiting, budget - hull.steps);
  return hull.steps <= budget;
}

}  // namespace meshgauge
