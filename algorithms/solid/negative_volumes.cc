#include "algorithms/solid/negative_volumes.h"

#include <algorithm>

#include "algorithms/solid/mend/on_host.h"

namespace meshgauge {
namespace {

using Outline = std::vector<Vec3>;

// Into its two parts on either side of a plane across an axis. Neighbours get the very same points on the
// edge between them.
std::array<Outline, 2> split_outline(const Outline& outline, int axis, double level) {
  std::array<Outline, 2> parts;
  for (size_t place = 0; place < outline.size(); ++place) {
    const Vec3 from = outline[place];
    const Vec3 to = outline[(place + 1) % outline.size()];
    parts.at(from[axis] < level ? 0 : 1).push_back(from);
    if ((from[axis] < level) == (to[axis] < level)) continue;
    const auto [low, high] = from[axis] < level ? std::pair(from, to) : std::pair(to, from);
    const Vec3 crossing = low + (high - low) * ((level - low[axis]) / (high[axis] - low[axis]));
    for (Outline& part : parts) part.push_back(crossing);
  }
  return parts;
}

// What lies outside the box is pressed flat onto it. That leaves the winding number within the box as it is,
// and makes it 0 outside.
void add_clipped(const Facet& facet, const Box& box, std::vector<Facet>& clipped) {
  std::vector<Outline> pieces{{facet.a, facet.b, facet.c}};
  for (int plane = 0; plane < 6; ++plane) {
    for (const Outline& piece : std::exchange(pieces, {})) {
      for (Outline& part : split_outline(piece, plane % 3, (plane < 3 ? box.min : box.max)[plane % 3])) {
        if (part.size() >= 3) pieces.push_back(std::move(part));
      }
    }
  }
  const auto pressed = [&](Vec3 point) {
    return Vec3{clamped(point.x, box.min.x, box.max.x), clamped(point.y, box.min.y, box.max.y),
                clamped(point.z, box.min.z, box.max.z)};
  };
  for (const Outline& piece : pieces) {
    for (size_t last = 2; last < piece.size(); ++last)
      clipped.push_back({pressed(piece[0]), pressed(piece[last - 1]), pressed(piece[last])});
  }
}

}  // namespace

size_t negative_volume_for(uint32_t triangle, std::span<const NegativeVolume> volumes) {
  const auto after = std::ranges::upper_bound(volumes, triangle, {}, &NegativeVolume::end_triangle);
  return after != volumes.end() && after->first_triangle <= triangle ? after - volumes.begin()
                                                                     : volumes.size();
}

Cutters make_cutters(std::span<const NegativeVolume> volumes, const HostMesh& closed,
                     std::span<const uint32_t> owners, size_t bodies) {
  constexpr size_t kMaxOverlaps = 6;
  const size_t weight = clamped<size_t>(bodies, 1, kMaxOverlaps);
  const auto volume_of = [&](size_t triangle) { return negative_volume_for(owners[triangle], volumes); };
  std::vector<Box> boxes(volumes.size() + 1);
  for (size_t triangle = 0; triangle < closed.triangles.size(); ++triangle) {
    if (!closed.triangles[triangle].collapsed())
      boxes[volume_of(triangle)].merge(facet_of(view_of(closed), triangle).bounds());
  }
  Cutters cutters;
  bool reaches_others = false;
  for (size_t number = 0; number < volumes.size(); ++number) {
    if (boxes[number].empty()) continue;
    // A little larger, so that no face of the object lies in a side of it.
    const Box box = boxes[number].grown(4 * kRoundingShare * boxes[number].diagonal());
    reaches_others = reaches_others || box.overlaps(boxes.back());
    std::vector<Facet> clipped;
    for (const Facet& facet : closed_and_outward(volumes[number].facets)) add_clipped(facet, box, clipped);
    for (const auto& [a, b, c] : clipped) {
      const auto first = static_cast<uint32_t>(closed.positions.size() + cutters.positions.size());
      cutters.positions.insert(cutters.positions.end(), {a, c, b});
      cutters.triangles.insert(cutters.triangles.end(), weight, {first, first + 1, first + 2});
    }
  }
  // Another object may stand in what was cut away, and must outweigh that.
  for (size_t triangle = 0; reaches_others && triangle < closed.triangles.size(); ++triangle) {
    if (volume_of(triangle) == volumes.size() && !closed.triangles[triangle].collapsed())
      cutters.triangles.insert(cutters.triangles.end(), 2 * weight, closed.triangles[triangle]);
  }
  return cutters;
}

}  // namespace meshgauge
