#include "algorithms/solid/mend/excerpt.h"

#include <algorithm>

namespace meshgauge {

Excerpt::Excerpt(std::span<const ExcerptRow> rows) {
  std::vector<uint64_t> uses;  // A vertex in the upper half, and a corner in the lower.
  uses.reserve(3 * rows.size());
  for (const ExcerptRow& row : rows) {
    for (uint32_t side = 0; side < 3; ++side) {
      const uint32_t corner = corner_of(triangles.size(), side);
      uses.push_back(uint64_t{row.corners[side]} << 32 | corner);
      if ((row.marked_sides >> side & 1) != 0) marked_corners.push_back(corner);
    }
    triangles.push_back(row.triangle);
    patches.push_back(row.patch);
  }
  std::ranges::sort(uses);
  mesh.triangles.resize(rows.size());
  mesh.twins.assign(uses.size(), kNone);
  for (const uint64_t use : uses) {
    const auto corner = static_cast<uint32_t>(use);
    if (vertices.empty() || vertices.back() != use >> 32) {
      vertices.push_back(static_cast<uint32_t>(use >> 32));
      mesh.positions.push_back(rows[corner / 3].facet.corner(corner % 3));
    }
    mesh.set_vertex(corner, static_cast<uint32_t>(vertices.size() - 1));
  }
}

void Excerpt::for_each_edge(std::vector<uint32_t> corners,
                            const std::function<void(std::span<const uint32_t>)>& visit) const {
  std::vector<std::pair<uint64_t, uint32_t>> keyed;
  keyed.reserve(corners.size());
  for (const uint32_t corner : corners)
    keyed.emplace_back(key_of_either_way(mesh.from(corner), mesh.to(corner)), corner);
  std::ranges::sort(keyed);
  for (size_t first = 0, end = 0; first < keyed.size(); first = end) {
    for (; end < keyed.size() && keyed[end].first == keyed[first].first; ++end)
      corners[end] = keyed[end].second;
    visit(std::span(corners).subspan(first, end - first));
  }
}

}  // namespace meshgauge
