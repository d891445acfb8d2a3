#include "algorithms/solid/mend/islands.h"

#include <algorithm>
#include <unordered_set>

#include "algorithms/solid/mend/box_index.h"

namespace meshgauge {
namespace {

// Limits on work: each loop is tested against this many larger ones nearby, and all tests together may visit
// this many edges.
constexpr size_t kMaxHosts = 64;
constexpr uint64_t kMaxSteps = 200'000'000;
constexpr size_t kSamples = 7;

bool surrounds(const HalfedgeMesh& mesh, const BoundaryLoop& loop, Vec3 point) {
  const Axes axes = Axes::with_z(loop.normal);
  bool is_inside = false;
  Vec3 from = axes(mesh.positions[loop.vertices.back()] - point);
  for (const uint32_t vertex : loop.vertices) {
    const Vec3 to = axes(mesh.positions[vertex] - point);
    if ((from.y > 0) != (to.y > 0) && (from.x * to.y > from.y * to.x) == (to.y > 0)) is_inside = !is_inside;
    from = to;
  }
  return is_inside;
}

// Of a long polygon, only some vertices are tried.
size_t nearest_place(const HalfedgeMesh& mesh, const Loop& polygon, Vec3 point) {
  constexpr size_t kMaxTried = 2048;
  const auto distance = [&](size_t place) { return squared_length(mesh.positions[polygon[place]] - point); };
  size_t nearest = 0;
  double least = kInfinity;
  for (size_t place = 0; place < polygon.size(); place += divide_up(polygon.size(), kMaxTried)) {
    if (distance(place) >= least) continue;
    least = distance(place);
    nearest = place;
  }
  return nearest;
}

// As if the band were the side of a cone.
bool is_band_smaller(const BoundaryLoop& outer, const BoundaryLoop& inner) {
  const double rise = greater(0.0, fabs(dot(inner.center - outer.center, outer.normal)) - outer.height);
  return std::hypot(outer.area - inner.area, rise * (outer.length + inner.length) / 2) <
         outer.area + inner.area;
}

// Whether the loops are alike and coaxial, as when a band is missing from a tube.
bool are_twin_rings(const BoundaryLoop& outer, const BoundaryLoop& inner) {
  const double aside = length(cross(inner.center - outer.center, outer.normal));
  return 2 * inner.area > outer.area && aside < sqrt(inner.area) / 8;
}

bool is_island_of(const HalfedgeMesh& mesh, const BoundaryLoop& outer, const BoundaryLoop& inner) {
  // A band between two shells can't merely cover the surface that leads from one loop to the other.
  if (outer.shell != inner.shell && are_twin_rings(outer, inner)) return true;
  const auto corner_at = [&](size_t sample) {
    return inner.half_edges[sample * inner.half_edges.size() / kSamples];
  };
  const auto middle_of = [&](uint32_t corner) {
    return mesh.positions[mesh.from(corner)] + mesh.along(corner) / 2;
  };
  double flatness = 0;  // 1 if a cap would face as the surface around it does.
  for (size_t sample = 0; sample < kSamples; ++sample)
    flatness += dot(mesh.facet(corner_at(sample) / 3).normal(), inner.normal) / kSamples;
  // It is a hole in a flat stretch of surface, which a band would cover.
  if (outer.shell == inner.shell && flatness > 0.95) return false;
  size_t surrounded = 0;
  for (size_t sample = 0; sample < kSamples; ++sample)
    surrounded += surrounds(mesh, outer, middle_of(corner_at(sample))) ? 1 : 0;
  if (2 * surrounded < kSamples && !are_twin_rings(outer, inner)) return false;
  double onward = 0;  // The mean cosine between the way that the surface was going and the band's.
  for (size_t sample = 0; sample < kSamples; ++sample) {
    const uint32_t corner = corner_at(sample);
    const Vec3 middle = middle_of(corner);
    const Vec3 along = normalized(mesh.along(corner));
    const auto across = [&](Vec3 direction) { return normalized(direction - along * dot(direction, along)); };
    const Vec3 target = mesh.positions[outer.vertices[nearest_place(mesh, outer.vertices, middle)]];
    onward += dot(across(middle - mesh.positions[mesh.apex(corner)]), across(target - middle)) / kSamples;
  }
  return onward > -0.7;
}

// The island must start where it is joined.
void splice(Loop& outline, size_t place, Loop island) {
  island.push_back(island[0]);
  if (island[0] == outline[place]) {
    island.erase(island.begin());
  } else {
    island.push_back(outline[place]);
  }
  outline.insert(outline.begin() + static_cast<ptrdiff_t>(place) + 1, island.begin(), island.end());
}

}  // namespace

std::vector<Hole> group_boundary_loops(const HalfedgeMesh& mesh, std::vector<BoundaryLoop> loops) {
  std::ranges::stable_sort(loops, std::greater(), &BoundaryLoop::area);
  std::vector<size_t> hosts(loops.size(), SIZE_MAX);
  std::vector<Box> boxes(loops.size());
  std::ranges::transform(loops, boxes.begin(), &BoundaryLoop::box);
  const BoxIndex index(boxes);
  uint64_t steps = 0;
  std::vector<uint32_t> candidates;
  for (size_t own = 0; own < loops.size() && steps < kMaxSteps; ++own) {
    const BoundaryLoop& inner = loops[own];
    candidates.clear();
    index.for_each_overlapping(inner.box.grown(inner.box.diagonal()), [&](uint32_t other) {
      const BoundaryLoop& outer = loops[other];
      if (other < own && dot(outer.normal, inner.normal) < -0.5 && is_band_smaller(outer, inner))
        candidates.push_back(other);
      return candidates.size() < kMaxHosts && ++steps < kMaxSteps;
    });
    // The nearest in height and then the smallest, since a loop within several lies in the innermost.
    std::ranges::sort(candidates, {}, [&](uint32_t other) {
      const double rise = fabs(dot(inner.center - loops[other].center, inner.normal)) - loops[other].height;
      return std::pair(greater(rise, 0.01 * inner.box.diagonal()), kNone - other);
    });
    for (const uint32_t other : candidates) {
      const BoundaryLoop& outer = loops[other];
      steps += kSamples * outer.vertices.size();
      if (!is_island_of(mesh, outer, inner)) continue;
      // A loop within an island's loop is a hole in that island.
      if (hosts[other] == SIZE_MAX) hosts[own] = other;
      break;
    }
  }
  std::vector<Hole> holes(loops.size());
  for (size_t own = 0; own < loops.size(); ++own)
    holes[lesser(own, hosts[own])].push_back(std::move(loops[own]));
  std::erase_if(holes, [](const Hole& hole) { return hole.empty(); });
  return holes;
}

Loop outline_of(const HalfedgeMesh& mesh, const Hole& hole) {
  Loop outline = hole[0].vertices;
  if (hole.size() == 1) return outline;
  std::unordered_set<uint32_t> on_outline(outline.begin(), outline.end());
  std::vector<Loop> loose;
  for (const BoundaryLoop& loop : std::span(hole).subspan(1)) {
    Loop island = loop.vertices;
    const auto shared =
        std::ranges::find_if(island, [&](uint32_t vertex) { return on_outline.contains(vertex); });
    if (shared == island.end()) {
      loose.push_back(std::move(island));
      continue;
    }
    std::ranges::rotate(island, shared);
    on_outline.insert(island.begin(), island.end());
    splice(outline, std::ranges::find(outline, island[0]) - outline.begin(), island);
  }
  try {
    if (auto joined = bridge_holes(outline, loose, mesh.positions)) return std::move(*joined);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kLimit) throw;
  }
  // A belt, or so many islands that bridges are taken as they come.
  for (const Loop& island : loose)
    splice(outline, nearest_place(mesh, outline, mesh.positions[island[0]]), island);
  return outline;
}

}  // namespace meshgauge
