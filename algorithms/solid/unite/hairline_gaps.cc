#include "algorithms/solid/unite/hairline_gaps.h"

#include <algorithm>
#include <numeric>

#include "algorithms/solid/unite/inflate.h"
#include "core/geometry/ray.h"

namespace meshgauge {
namespace {

// Irregular numbers, so that no symmetry leads a ray through an edge.
constexpr auto kNearCorners = std::to_array<Vec2>({{0.0213, 0.0371}, {0.9413, 0.0271}, {0.0313, 0.9471}});

class GapFinder {
 public:
  GapFinder(const UnionInput& input, double gap, UnionSearches& searches, Workers& workers)
      : input_(input), gap_(gap), searches_(searches) {
    searches.load(input.view());
    boundary_ = union_boundary(input, searches.intersecting_pairs(), FillRule::kNonZero, searches, workers);
    std::vector<uint32_t> pieces(boundary_.triangles.size());
    std::iota(pieces.begin(), pieces.end(), 0);
    covered_at_centre_ = covered_at(generic_barycentrics(), pieces);
  }

  // The input's triangles that lie wholly or partly across a gap.
  std::vector<uint32_t> triangles_at_gaps() const {
    // Any sliver along a concave edge has the solid just in front of it.
    const auto is_wider_than = [&](double gaps, uint32_t piece) {
      const Facet facet = facet_at(piece);
      return length(facet.scaled_normal()) > gaps * gap_ * sqrt(facet.squared_longest_edge());
    };
    std::vector<uint32_t> found = covered_at_centre_;
    std::erase_if(found, [&](uint32_t piece) { return !is_wider_than(50, piece); });
    std::vector<uint32_t> large;
    for (uint32_t piece = 0; piece < boundary_.triangles.size(); ++piece) {
      if (is_wider_than(2000, piece)) large.push_back(piece);
    }
    for (const Vec2 place : kNearCorners)
      std::ranges::copy(covered_at(place, large), std::back_inserter(found));
    std::erase_if(found, [&](uint32_t piece) {
      return boundary_.is_reversed[piece] || input_.operands[boundary_.sources[piece]] == kSheetOperand;
    });
    for (uint32_t& piece : found) piece = boundary_.sources[piece];
    return found;
  }

  UnionBoundary without_covered_pieces() && {
    std::vector<uint32_t> covered = covered_at_centre_;
    for (const Vec2 place : kNearCorners) covered = covered_at(place, covered);
    size_t count = 0;
    for (uint32_t piece = 0; piece < boundary_.triangles.size(); ++piece) {
      if (std::ranges::binary_search(covered, piece)) continue;
      boundary_.triangles[count] = boundary_.triangles[piece];
      boundary_.is_reversed[count] = boundary_.is_reversed[piece];
      boundary_.sources[count++] = boundary_.sources[piece];
    }
    boundary_.triangles.resize(count);
    boundary_.sources.resize(count);
    boundary_.is_reversed.resize(count);
    boundary_.is_whole = boundary_.is_whole && covered.empty();
    return std::move(boundary_);
  }

 private:
  Facet facet_at(uint32_t piece) const {
    const auto position_of = [&](uint32_t vertex) {
      const size_t count = input_.positions.size();
      return vertex < count ? input_.positions[vertex] : boundary_.new_positions[vertex - count];
    };
    const auto [a, b, c] = boundary_.triangles[piece];
    return {position_of(a), position_of(b), position_of(c)};
  }

  // Those of the pieces that have the solid within a gap in front of that place.
  std::vector<uint32_t> covered_at(Vec2 place, std::span<const uint32_t> pieces) const {
    if (pieces.empty()) return {};
    std::vector<WindingRay> rays;
    rays.reserve(pieces.size());
    for (const uint32_t piece : pieces) {
      rays.push_back(probe_beside(facet_of(input_.view(), size_t{boundary_.sources[piece]}),
                                  facet_at(piece).at(place), boundary_.is_reversed[piece] ? -gap_ : gap_));
    }
    const RayTallies tallies = searches_.cast(rays, input_.operands);
    std::vector<uint32_t> covered;
    for (size_t ray = 0; ray < rays.size(); ++ray) {
      if (tallies.by_ray[ray].winding != 0 && tallies.by_ray[ray].doubtful == 0)
        covered.push_back(pieces[ray]);
    }
    return covered;
  }

  const UnionInput& input_;
  double gap_;
  UnionSearches& searches_;
  UnionBoundary boundary_;
  std::vector<uint32_t> covered_at_centre_;
};

}  // namespace

// A face may lie only partly across a gap. To cut it there, the faces are pushed into each other and united
// again. Their vertices then go back, so only the new ones are off, by a few gaps.
UnionBoundary boundary_without_gaps(UnionInput& input, double gap, UnionSearches& searches,
                                    Workers& workers) {
  GapFinder finder(input, gap, searches, workers);
  const std::vector<uint32_t> at_gaps = finder.triangles_at_gaps();
  if (at_gaps.empty()) return std::move(finder).without_covered_pieces();
  HostBuffer<Vec3> originals{std::span<const Vec3>(input.positions)};
  inflate_patches(input, at_gaps, std::ldexp(4.0, std::ilogb(gap)), workers);
  input.weld(true, workers);
  UnionBoundary boundary = GapFinder(input, gap, searches, workers).without_covered_pieces();
  input.positions = std::move(originals);
  return boundary;
}

}  // namespace meshgauge
