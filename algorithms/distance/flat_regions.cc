#include "algorithms/distance/flat_regions.h"

#include <algorithm>
#include <vector>

#include "algorithms/distance/seams.h"

namespace meshgauge {
namespace {

// Weighted by area, so the noisy normals of single slivers cancel.
class FittedPlane {
 public:
  void add(const Facet& facet) {
    const Vec3 own = facet.scaled_normal();
    const double weight = length(own);
    normal_sum_ += dot(own, normal_sum_) < 0 ? own * -1 : own;
    corner_sum_ += (facet.a + facet.b + facet.c) * weight;
    weight_sum_ += 3 * weight;
  }

  Vec3 normal() const { return normalized(normal_sum_); }
  double distance_to(Vec3 point) const { return fabs(dot(point - corner_sum_ / weight_sum_, normal())); }

 private:
  Vec3 normal_sum_{};
  Vec3 corner_sum_{};
  double weight_sum_ = 0;
};

class RegionGrower {
 public:
  RegionGrower(std::span<const Facet> facets, std::span<const uint32_t> same_edge, double tolerance)
      : facets_(facets), same_edge_(same_edge), tolerance_(tolerance), is_taken_(facets.size()) {
    regions_.region_of_facet.resize(facets.size(), kNone);
    find_joints();
  }

  FlatRegions run() {
    // Fewer triangles are as quickly dealt with one by one.
    constexpr size_t kMinFacets = 8;
    for (uint32_t seed = 0; seed < facets_.size(); ++seed) {
      if (is_taken_[seed] || !facets_[seed].is_sliver() || facets_[seed].area() == 0) continue;
      const Vec3 normal = grow_from(seed);
      if (members_.size() >= kMinFacets) keep(slab_of_members(normal));
    }
    return std::move(regions_);
  }

 private:
  using Joint = std::pair<uint32_t, uint32_t>;

  Vec3 position(uint32_t corner) const { return facets_[corner / 3].corner(corner % 3); }
  Vec3 apex(uint32_t half_edge) const { return position(previous_corner(half_edge)); }

  // Only the first few, or a book of a million pages would take quadratic time.
  template <class Visit>
  void for_each_across(uint32_t half_edge, const Visit& visit) const {
    constexpr int kMaxPages = 7;
    uint32_t other = same_edge_[half_edge];
    for (int page = 0; page < kMaxPages && other != kNone && other != half_edge; ++page) {
      visit(other);
      other = same_edge_[other];
    }
  }

  UnmatchedEdge loose_edge(uint32_t half_edge) const {
    return {position(half_edge), position(next_corner(half_edge)), half_edge};
  }

  void find_joints() {
    std::vector<UnmatchedEdge> unmatched;
    for (uint32_t half_edge = 0; half_edge < same_edge_.size(); ++half_edge) {
      if (same_edge_[half_edge] == half_edge) unmatched.push_back(loose_edge(half_edge));
    }
    for (const auto& [one, other] : zip_seams(facets_, std::move(unmatched), {}, tolerance_ / 2).joints) {
      joints_.insert(joints_.end(), {{one, other}, {other, one}});
    }
    std::ranges::sort(joints_);
  }

  // Fills members_, and returns their normal.
  Vec3 grow_from(uint32_t seed) {
    FittedPlane plane;
    const auto take = [&](uint32_t facet) {
      is_taken_[facet] = true;
      members_.push_back(facet);
      plane.add(facets_[facet]);
    };
    members_.clear();
    take(seed);
    for (size_t visited = 0; visited < 3 * members_.size(); ++visited) {
      const uint32_t half_edge = corner_of(members_[visited / 3], visited % 3);
      const auto take_if_flat = [&](uint32_t other) {
        if (!is_taken_[other / 3] && plane.distance_to(apex(other)) <= tolerance_) take(other / 3);
      };
      for_each_across(half_edge, take_if_flat);
      if (same_edge_[half_edge] != half_edge) continue;
      for (const Joint& joint : std::ranges::equal_range(joints_, half_edge, {}, &Joint::first)) {
        take_if_flat(joint.second);
      }
    }
    return plane.normal();
  }

  Slab slab_of_members(Vec3 normal) const {
    Slab slab{normal};
    for (const uint32_t facet : members_) {
      for (uint32_t side = 0; side < 3; ++side) slab.range.add(dot(facets_[facet].corner(side), normal));
    }
    return slab;
  }

  void keep(const Slab& slab) {
    const auto region = static_cast<uint32_t>(regions_.slabs.size());
    regions_.slabs.push_back(slab);
    for (const uint32_t facet : members_) regions_.region_of_facet[facet] = region;
    std::vector<UnmatchedEdge> outline;
    for (size_t side = 0; side < 3 * members_.size(); ++side) {
      const uint32_t half_edge = corner_of(members_[side / 3], side % 3);
      if (is_on_outline(half_edge, region)) outline.push_back(loose_edge(half_edge));
    }
    if (!joints_.empty()) {
      ZippedSeams zipped = zip_seams(facets_, std::move(outline), slab.axis, tolerance_ / 2);
      outline = std::move(zipped.rest);
      regions_.widest_crack = std::max(regions_.widest_crack, zipped.widest_crack);
    }
    for (const UnmatchedEdge& edge : outline) {
      regions_.outline_ends.push_back(edge.from);
      regions_.outline_ends.push_back(edge.to);
      regions_.region_of_edge.push_back(region);
    }
  }

  // An edge is inside if, seen along the normal, the region has a facet on either side of it.
  bool is_on_outline(uint32_t half_edge, uint32_t region) const {
    const Vec3 from = position(half_edge);
    const Vec3 to = position(next_corner(half_edge));
    const Vec3 sideways = cross(regions_.slabs[region].axis, to - from);
    if (is_zero(sideways)) return false;
    const double noise = 0x1p-48 * manhattan_length(to - from);
    Range sides;
    sides.add(dot(apex(half_edge) - from, sideways));
    for_each_across(half_edge, [&](uint32_t other) {
      if (regions_.region_of_facet[other / 3] == region) sides.add(dot(apex(other) - from, sideways));
    });
    return sides.min >= -noise || sides.max <= noise;
  }

  std::span<const Facet> facets_;
  std::span<const uint32_t> same_edge_;
  double tolerance_;
  std::vector<Joint> joints_;  // Half-edges that meet at a T-junction, each way round and in order.
  std::vector<bool> is_taken_;
  std::vector<uint32_t> members_;
  FlatRegions regions_;
};

}  // namespace

FlatRegions find_flat_regions(std::span<const Facet> facets, std::span<const uint32_t> same_edge,
                              double tolerance) {
  return RegionGrower(facets, same_edge, tolerance).run();
}

}  // namespace meshgauge
