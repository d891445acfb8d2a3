#include "algorithms/repair/degenerate.h"

#include <queue>

namespace meshgauge {
namespace {

bool has_zero_area(const HalfedgeMesh& mesh, size_t triangle) {
  return !mesh.is_dropped(triangle) && is_zero(mesh.facet(triangle).scaled_normal());
}

uint64_t count_zero_area(const HalfedgeMesh& mesh) {
  uint64_t count = 0;
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
    count += has_zero_area(mesh, triangle) ? 1 : 0;
  return count;
}

uint32_t longest_edge_of(const HalfedgeMesh& mesh, uint32_t triangle) {
  return std::ranges::max({3 * triangle, 3 * triangle + 1, 3 * triangle + 2}, {},
                          [&](uint32_t corner) { return squared_length(mesh.along(corner)); });
}

// Returns the triangles that have changed.
std::vector<uint32_t> take_out(HalfedgeMesh& mesh, uint32_t triangle) {
  const uint32_t edge = longest_edge_of(mesh, triangle);
  const uint32_t across = mesh.twins[edge];
  const uint32_t after = next_corner(edge);
  const uint32_t before = previous_corner(edge);
  std::vector<uint32_t> changed;
  if (across != kNone && mesh.apex(across) == mesh.apex(edge)) {
    mesh.join(mesh.twins[after], mesh.twins[previous_corner(across)]);
    mesh.join(mesh.twins[before], mesh.twins[next_corner(across)]);
    mesh.drop(across / 3);
  } else if (across != kNone) {
    const uint32_t rest = mesh.split(across, mesh.apex(edge));
    mesh.join(across, mesh.twins[after]);
    mesh.join(rest, mesh.twins[before]);
    changed = {across / 3, rest / 3};
  }
  mesh.drop(triangle);
  return changed;
}

}  // namespace

bool has_zero_area_triangles(const HalfedgeMesh& mesh) { return count_zero_area(mesh) > 0; }

// The longest go first, so that a flat neighbour only ever gets shorter.
uint64_t drop_zero_area_triangles(HalfedgeMesh& mesh) {
  std::priority_queue<std::pair<double, uint32_t>> waiting;
  const auto consider = [&](uint32_t triangle) {
    if (has_zero_area(mesh, triangle)) waiting.emplace(mesh.facet(triangle).squared_longest_edge(), triangle);
  };
  for (uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) consider(triangle);
  const size_t found = waiting.size();
  for (size_t tries = 64 * found; tries > 0 && !waiting.empty(); --tries) {
    const auto [size, triangle] = waiting.top();
    waiting.pop();
    if (!has_zero_area(mesh, triangle) || mesh.facet(triangle).squared_longest_edge() != size) continue;
    for (const uint32_t changed : take_out(mesh, triangle)) consider(changed);
  }
  return found == 0 ? 0 : found - lesser<uint64_t>(found, count_zero_area(mesh));
}

}  // namespace meshgauge
