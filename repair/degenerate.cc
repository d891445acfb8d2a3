#include "repair/degenerate.h"

#include <queue>

namespace meshgauge {
namespace {

bool is_flat(const Draft& draft, size_t triangle) {
  return !draft.is_dropped(triangle) && is_zero(draft.facet(triangle).scaled_normal());
}

uint64_t count_flat(const Draft& draft) {
  uint64_t count = 0;
  for (size_t triangle = 0; triangle < draft.triangles.size(); ++triangle)
    count += is_flat(draft, triangle) ? 1 : 0;
  return count;
}

uint32_t longest_edge_of(const Draft& draft, uint32_t triangle) {
  return std::ranges::max({3 * triangle, 3 * triangle + 1, 3 * triangle + 2}, {},
                          [&](uint32_t corner) { return squared_length(draft.along(corner)); });
}

// Returns the triangles that have changed.
std::vector<uint32_t> take_out(Draft& draft, uint32_t triangle) {
  const uint32_t edge = longest_edge_of(draft, triangle);
  const uint32_t across = draft.twins[edge];
  const uint32_t after = next_corner(edge);
  const uint32_t before = previous_corner(edge);
  if (across != kNone && draft.from(across) == draft.from(edge))
    return {};  // They are wound against each other.
  std::vector<uint32_t> changed;
  if (across != kNone && draft.apex(across) == draft.apex(edge)) {
    draft.join(draft.twins[after], draft.twins[previous_corner(across)]);
    draft.join(draft.twins[before], draft.twins[next_corner(across)]);
    draft.drop(across / 3);
  } else if (across != kNone) {
    const uint32_t rest = draft.split(across, draft.apex(edge));
    draft.join(across, draft.twins[after]);
    draft.join(rest, draft.twins[before]);
    changed = {across / 3, rest / 3};
  }
  draft.drop(triangle);
  return changed;
}

}  // namespace

// The longest go first, so that a flat neighbour only ever gets shorter.
uint64_t drop_flat_triangles(Draft& draft) {
  std::priority_queue<std::pair<double, uint32_t>> waiting;
  const auto consider = [&](uint32_t triangle) {
    if (is_flat(draft, triangle)) waiting.emplace(draft.facet(triangle).squared_longest_edge(), triangle);
  };
  for (uint32_t triangle = 0; triangle < draft.triangles.size(); ++triangle) consider(triangle);
  const size_t found = waiting.size();
  for (size_t tries = 64 * found; tries > 0 && !waiting.empty(); --tries) {
    const auto [size, triangle] = waiting.top();
    waiting.pop();
    if (!is_flat(draft, triangle) || draft.facet(triangle).squared_longest_edge() != size) continue;
    for (const uint32_t changed : take_out(draft, triangle)) consider(changed);
  }
  return found == 0 ? 0 : found - lesser<uint64_t>(found, count_flat(draft));
}

}  // namespace meshgauge
