#include "algorithms/distance/seams.h"

#include <algorithm>
#include <unordered_map>

#include "core/geometry/distance.h"
#include "core/geometry/hash.h"

namespace meshgauge {
namespace {

class Zipper {
 public:
  Zipper(std::span<const Facet> facets, std::vector<UnmatchedEdge> edges, Vec3 normal, double tolerance)
      : facets_(facets), edges_(std::move(edges)), normal_(normal), tolerance_(tolerance) {}

  ZippedSeams run() {
    ends_.reserve(2 * edges_.size());
    // Each zip adds at most one edge, and takes two away.
    for (uint32_t edge = 0; edge < edges_.size(); ++edge) {
      is_loose_.push_back(true);
      if (zip_at(edge, edges_[edge].from) || zip_at(edge, edges_[edge].to)) continue;
      ends_.emplace(edges_[edge].from, edge);
      ends_.emplace(edges_[edge].to, edge);
    }
    for (uint32_t edge = 0; edge < edges_.size(); ++edge) {
      if (is_loose_[edge]) result_.rest.push_back(edges_[edge]);
    }
    return std::move(result_);
  }

 private:
  struct Hash {
    size_t operator()(Vec3 point) const { return hash_position(point); }
  };

  // Turned so that the half-edge runs from a to b.
  Facet facet_of(const UnmatchedEdge& edge) const {
    const Facet& facet = facets_[edge.half_edge / 3];
    const uint32_t side = edge.half_edge % 3;
    return {facet.corner(side), facet.corner((side + 1) % 3), facet.corner((side + 2) % 3)};
  }

  // From the edge's line to its facet's third corner.
  Vec3 height_of(const UnmatchedEdge& edge) const {
    const auto flattened = [&](Vec3 v) { return v - normal_ * dot(v, normal_); };
    const auto [a, b, c] = facet_of(edge);
    const Vec3 along = normalized(flattened(b - a));
    return flattened(c - a) - along * dot(flattened(c - a), along);
  }

  static Vec3 far_end(const UnmatchedEdge& edge, Vec3 point) {
    return edge.from == point ? edge.to : edge.from;
  }

  // Only a few others are tried, or a hub of loose triangles would take quadratic time.
  bool zip_at(uint32_t edge, Vec3 point) {
    constexpr int kMaxTries = 8;
    auto entry = ends_.find(point);
    for (int tries = 0; tries < kMaxTries && entry != ends_.end() && entry->first == point;
         ++tries, ++entry) {
      if (is_loose_[entry->second] && zip(edge, entry->second, point)) return true;
    }
    return false;
  }

  bool zip(uint32_t shorter, uint32_t longer, Vec3 point) {
    const auto reach = [&](uint32_t edge) { return far_end(edges_[edge], point) - point; };
    if (dot(reach(shorter), reach(longer)) <= 0) return false;
    if (squared_length(reach(longer)) < squared_length(reach(shorter))) std::swap(shorter, longer);
    const UnmatchedEdge rest{far_end(edges_[shorter], point), far_end(edges_[longer], point),
                             edges_[longer].half_edge};
    // Measured from the facet's own edge, so that errors don't add up along a seam.
    const Facet facet = facet_of(rest);
    const double crack = sqrt(squared_distance_to_segment(rest.from, facet.a, facet.b));
    const Vec3 one = height_of(edges_[shorter]);
    const Vec3 other = height_of(rest);
    // The two sides of a sharp tip are close together too, but only as close as its facets are narrow.
    if (dot(one, other) >= 0 || crack > std::min({tolerance_, length(one) / 8, length(other) / 8})) {
      return false;
    }
    is_loose_[shorter] = is_loose_[longer] = false;
    result_.joints.emplace_back(edges_[shorter].half_edge, rest.half_edge);
    result_.widest_crack = std::max(result_.widest_crack, crack);
    if (rest.from != rest.to) edges_.push_back(rest);
    return true;
  }

  std::span<const Facet> facets_;
  std::vector<UnmatchedEdge> edges_;
  Vec3 normal_;
  double tolerance_;
  std::vector<bool> is_loose_;
  std::unordered_multimap<Vec3, uint32_t, Hash> ends_;
  ZippedSeams result_;
};

}  // namespace

ZippedSeams zip_seams(std::span<const Facet> facets, std::vector<UnmatchedEdge> edges, Vec3 normal,
                      double tolerance) {
  return Zipper(facets, std::move(edges), normal, tolerance).run();
}

}  // namespace meshgauge
