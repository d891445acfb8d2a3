#include "tests/support/naive_distance.h"

#include <algorithm>
#include <array>

namespace meshgauge::testing {

double naive_distance(Vec3 point, const Facet& facet) {
  const Vec3 normal = normalized(facet.scaled_normal());
  bool is_over_it = !is_zero(normal);
  double to_edges = kInfinity;
  for (uint32_t side = 0; side < 3; ++side) {
    const Vec3 from = facet.corner(side);
    const Vec3 edge = facet.corner((side + 1) % 3) - from;
    const double along = std::clamp(dot(point - from, normalized(edge)), 0.0, length(edge));
    to_edges = std::min(to_edges, length(from + normalized(edge) * along - point));
    is_over_it = is_over_it && dot(cross(edge, point - from), normal) > 0;
  }
  return is_over_it ? fabs(dot(point - facet.a, normal)) : to_edges;
}

double naive_distance(Vec3 point, const Soup& soup) {
  double least = kInfinity;
  for (size_t index = 0; index < soup.triangles.size(); ++index) {
    least = std::min(least, naive_distance(point, soup.facet(index)));
  }
  return least;
}

// The distance to one triangle is convex, so no point of a piece is farther from it than the corners are. The
// piece with the highest such bound is halved.
Range naive_farthest_distance(const Soup& from, const Soup& to, double tolerance) {
  constexpr int kMaxHalvings = 20'000;
  double reached = 0;
  std::multimap<double, Facet, std::greater<>> pieces;
  const auto add = [&](const Facet& piece) {
    double bound = kInfinity;
    std::array<double, 3> nearest{kInfinity, kInfinity, kInfinity};
    for (size_t index = 0; index < to.triangles.size(); ++index) {
      double farthest = 0;
      for (uint32_t side = 0; side < 3; ++side) {
        const double distance = naive_distance(piece.corner(side), to.facet(index));
        farthest = std::max(farthest, distance);
        nearest[side] = std::min(nearest[side], distance);
      }
      bound = std::min(bound, farthest);
    }
    reached = std::max(reached, std::ranges::max(nearest));
    pieces.emplace(bound, piece);
  };
  for (size_t index = 0; index < from.triangles.size(); ++index) add(from.facet(index));
  for (int halvings = 0; halvings < kMaxHalvings && pieces.begin()->first > reached + tolerance; ++halvings) {
    const auto [a, b, c] = pieces.extract(pieces.begin()).mapped().longest_edge_first();
    add({a, (a + b) / 2, c});
    add({b, (a + b) / 2, c});
  }
  return {reached, pieces.begin()->first};
}

}  // namespace meshgauge::testing
