#include "algorithms/solid/mend/uncross_fills.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "algorithms/solid/mend/box_index.h"

namespace meshgauge {
namespace {

class FillUncrosser {
 public:
  FillUncrosser(std::span<FilledHole* const> holes, const Excerpt& excerpt, const HoleFiller& filler,
                const SurfaceSearches& searches)
      : holes_(holes),
        excerpt_(excerpt),
        filler_(filler),
        searches_(searches),
        obstacles_tried_(holes.size()) {}

  std::vector<uint32_t> run() {
    constexpr int kMaxRounds = 5;
    std::vector<uint32_t> worst = search();
    for (int round = 0; round < kMaxRounds; ++round) {
      std::vector<std::pair<size_t, FilledHole>> earlier = refill(worst, round == 0);
      if (earlier.empty()) break;
      const std::vector<uint32_t> now = search();
      for (auto& [number, before] : earlier) {
        if (now[number] >= worst[number]) *holes_[number] = std::move(before);
        worst[number] = lesser(worst[number], now[number]);
      }
    }
    return worst;
  }

 private:
  // Also adds to the obstacles.
  std::vector<uint32_t> search() {
    std::vector<Triangle> triangles;
    for (const FilledHole* hole : holes_) {
      for (const Triangle own : hole->triangles) triangles.push_back(excerpt_.whole_vertices(own));
    }
    std::vector<uint32_t> worst(holes_.size());
    if (triangles.empty()) return worst;
    FillIntersections found = searches_.intersect(triangles);
    auto next = found.marks.begin();
    for (size_t number = 0; !found.marks.empty() && number < holes_.size(); ++number) {
      const auto end = next + std::ssize(holes_[number]->triangles);
      worst[number] = std::accumulate(std::exchange(next, end), end, 0U, std::bit_or());
    }
    std::erase_if(found.crossed, [&](uint32_t triangle) { return !known_.insert(triangle).second; });
    if (!found.crossed.empty())
      std::ranges::copy(searches_.facets(found.crossed), std::back_inserter(obstacles_));
    return worst;
  }

  // Returns the fills that it replaced.
  std::vector<std::pair<size_t, FilledHole>> refill(std::span<const uint32_t> worst, bool is_first_round) {
    constexpr size_t kMaxObstacles = 128;
    std::vector<Box> boxes;
    boxes.reserve(obstacles_.size());
    for (const Facet& facet : obstacles_) boxes.push_back(facet.bounds());
    const BoxIndex index(boxes);
    std::vector<std::pair<size_t, FilledHole>> earlier;
    for (size_t number = 0; number < holes_.size(); ++number) {
      if (worst[number] == 0 || holes_[number]->is_planar()) continue;
      FilledHole other = *holes_[number];
      if (!is_first_round || !filler_.refill(other)) {
        std::vector<Facet> near;
        index.for_each_overlapping(other.loops[0].box, [&](uint32_t obstacle) {
          near.push_back(obstacles_[obstacle]);
          return near.size() < kMaxObstacles;
        });
        if (std::exchange(obstacles_tried_[number], near.size()) == near.size() ||
            !filler_.refill_around(other, near))
          continue;
      }
      earlier.emplace_back(number, std::exchange(*holes_[number], std::move(other)));
    }
    return earlier;
  }

  std::span<FilledHole* const> holes_;
  const Excerpt& excerpt_;
  const HoleFiller& filler_;
  const SurfaceSearches& searches_;
  std::unordered_set<uint32_t> known_;   // The triangles of the surface that any fill has crossed,
  std::vector<Facet> obstacles_;         // and their facets.
  std::vector<size_t> obstacles_tried_;  // By hole.
};

}  // namespace

std::vector<uint32_t> uncross_fills(std::span<FilledHole* const> holes, const Excerpt& excerpt,
                                    const HoleFiller& filler, const SurfaceSearches& searches) {
  return FillUncrosser(holes, excerpt, filler, searches).run();
}

}  // namespace meshgauge
