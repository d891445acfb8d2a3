#include "algorithms/repair/provenance.h"

#include <algorithm>
#include <ranges>

#include "core/geometry/distance.h"
#include "core/limits.h"

namespace meshgauge {
namespace {

uint32_t side_with(Triangle triangle, uint32_t vertex) {
  for (uint32_t side = 0; side < 3; ++side) {
    if (triangle[side] == vertex) return side;
  }
  return kNone;
}

}  // namespace

Triangle InputCorners::triangle(uint32_t source) const {
  const auto [a, b, c] = mending_.welded[source];
  const HostBuffer<uint32_t>& merged = mending_.merged_vertices;
  return merged.empty() ? Triangle{a, b, c} : Triangle{merged[a], merged[b], merged[c]};
}

FaceProvenance InputCorners::trace(Triangle own, uint32_t source, HalfedgeMesh& mesh) const {
  const Triangle whole = triangle(source);
  if (own == whole) return {source, {corner_of(source, 0), corner_of(source, 1), corner_of(source, 2)}};
  const Facet facet = facet_of(mesh.view(), whole);
  std::array<double, 3> places{};  // Around the source, from 0 to 3.
  std::array<uint32_t, 3> corners{};
  for (uint32_t side = 0; side < 3; ++side) {
    if (const uint32_t same = side_with(whole, own[side]); same != kNone) {
      places.at(side) = same;
      corners.at(side) = corner_of(source, same);
      continue;
    }
    const Vec3 point = mesh.positions[own[side]];
    const uint32_t edge = std::ranges::min({0U, 1U, 2U}, {}, [&](uint32_t from) {
      return squared_distance_to_segment(point, facet.corner(from), facet.corner((from + 1) % 3));
    });
    const Vec3 along = facet.corner((edge + 1) % 3) - facet.corner(edge);
    const double share = dot(point - facet.corner(edge), along) / squared_length(along);
    places.at(side) = edge + (share > 0 ? lesser(share, 1.0) : 0);
    corners.at(side) = mesh.add_blend(
        {corner_of(source, edge), next_corner(corner_of(source, edge)), places.at(side) - edge});
  }
  const int rises =
      (places[0] < places[1] ? 1 : 0) + (places[1] < places[2] ? 1 : 0) + (places[2] < places[0] ? 1 : 0);
  return {source, {corners[0], corners[1], corners[2]}, rises < 2};
}

Triangle InputCorners::vertices_of(const FaceProvenance& provenance, Triangle own,
                                   uint32_t first_blend) const {
  const auto vertex_at = [&](uint32_t side) {
    const uint32_t corner = provenance.corners[side];
    return corner < first_blend ? triangle(corner / 3)[corner % 3] : own[side];
  };
  return {vertex_at(0), vertex_at(1), vertex_at(2)};
}

void InputCorners::add_dropped(uint32_t source) {
  const Triangle own = triangle(source);
  for (uint32_t side = 0; side < 3; ++side)
    dropped_.emplace_back(key_of_edge(own[side], own[(side + 1) % 3]), corner_of(source, side));
}

std::optional<FaceProvenance> InputCorners::back_of(Triangle front, const FaceProvenance& of_front) {
  constexpr size_t kMaxTried = 8;
  if (!std::exchange(is_sorted_, true)) std::ranges::sort(dropped_);
  const Triangle back = front.reversed();
  const Triangle of_its_front = of_front.corners.reversed();
  std::array corners{of_its_front.a, of_its_front.b, of_its_front.c};
  std::optional<uint32_t> source;
  for (uint32_t side = 0; side < 3; ++side) {
    const uint32_t next = (side + 1) % 3;
    const auto found = std::ranges::equal_range(dropped_, key_of_edge(back[side], back[next]), {},
                                                &std::pair<uint64_t, uint32_t>::first);
    for (const auto& [key, corner] : found | std::views::take(kMaxTried)) {
      source = corner / 3;
      corners.at(side) = corner;
      corners.at(next) = next_corner(corner);
      if (corners_among(back, triangle(*source)) != 0b111) continue;
      corners.at((side + 2) % 3) = previous_corner(corner);
      return FaceProvenance{*source, {corners[0], corners[1], corners[2]}};
    }
  }
  if (!source) return std::nullopt;
  return FaceProvenance{*source, {corners[0], corners[1], corners[2]}};
}

}  // namespace meshgauge
