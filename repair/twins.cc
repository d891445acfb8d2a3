#include "repair/twins.h"

#include <algorithm>

#include "repair/shells.h"
#include "surface/edges.h"

namespace meshgauge {
namespace {

// One of the triangles around an edge.
struct Leaf {
  uint32_t corner;
  uint32_t patch;
  double degrees;
  bool opens;  // The solid lies at the angles after it.
};

std::vector<Leaf> leaves_around(const Draft& draft, std::span<const uint32_t> corners,
                                const ShellList& patches) {
  // Faces that lie on each other thus become twins, and the bodies behind them one.
  constexpr double kFlushDegrees = 0.005;
  const uint32_t start = draft.from(corners[0]);
  const Axes axes = Axes::with_z(normalized(draft.along(corners[0])));
  std::vector<Leaf> leaves;
  for (const uint32_t corner : corners) {
    const bool opens = draft.from(corner) != start;
    const double degrees = degrees_about(axes, draft.positions[draft.apex(corner)] - draft.positions[start]);
    leaves.push_back({corner, patches.numbers[corner / 3],
                      std::remainder(degrees + (opens ? -kFlushDegrees : kFlushDegrees), 360), opens});
  }
  return leaves;
}

// As brackets are matched, but around a circle, so that no two pairs cross. The leaves are in order of angle.
void join_across_the_solid(Draft& draft, std::span<const Leaf> leaves) {
  std::vector<uint32_t> open;
  for (size_t step = 0; step < 2 * leaves.size(); ++step) {
    const Leaf& leaf = leaves[step % leaves.size()];
    if (leaf.opens && step < leaves.size()) open.push_back(leaf.corner);
    if (leaf.opens || open.empty() || draft.twins[leaf.corner] != kNone) continue;
    draft.join(open.back(), leaf.corner);
    open.pop_back();
  }
}

// A patch that closes by itself stays as it is. Of the rest, the smallest are left over: those are the fins
// and the inner walls.
void join_leaves(Draft& draft, std::vector<Leaf> leaves, const ShellList& patches) {
  std::ranges::stable_sort(leaves, {}, [](const Leaf& leaf) { return std::pair(leaf.patch, leaf.degrees); });
  for (auto first = leaves.begin(), end = first; first != leaves.end(); first = end) {
    end = std::find_if(first, leaves.end(), [&](const Leaf& leaf) { return leaf.patch != first->patch; });
    join_across_the_solid(draft, {first, end});
  }
  std::erase_if(leaves, [&](const Leaf& leaf) { return draft.twins[leaf.corner] != kNone; });

  std::ranges::stable_sort(leaves, std::greater(),
                           [&](const Leaf& leaf) { return patches.shells[leaf.patch].area; });
  const auto opening = static_cast<size_t>(std::ranges::count(leaves, true, &Leaf::opens));
  const size_t pairs = lesser(opening, leaves.size() - opening);
  std::vector<Leaf> largest;
  std::array<size_t, 2> taken{};
  for (const Leaf& leaf : leaves) {
    if (taken.at(leaf.opens ? 1 : 0)++ < pairs) largest.push_back(leaf);
  }
  std::ranges::stable_sort(largest, {}, &Leaf::degrees);
  join_across_the_solid(draft, largest);
}

}  // namespace

void for_each_edge(const Draft& draft, cpu::Executor& executor,
                   const std::function<void(std::span<const uint32_t>)>& visit) {
  const int bits = bits_for(draft.positions.size());
  HostBuffer<uint64_t> keys;
  HostBuffer<uint32_t> corners;
  for (uint32_t corner = 0; corner < draft.corner_count(); ++corner) {
    if (draft.is_dropped(corner / 3)) continue;
    keys.push_back(HalfEdgeList::key_of(draft.from(corner), draft.to(corner), bits) >> 1);
    corners.push_back(corner);
  }
  executor.sort(keys, corners, 2 * bits);
  for (size_t first = 0, end = 0; first < keys.size(); first = end) {
    end = end_of_run(keys.data(), first, keys.size(), keys[first]);
    visit(std::span(corners).subspan(first, end - first));
  }
}

std::vector<uint32_t> find_twins(Draft& draft, cpu::Executor& executor, bool cuts_twists) {
  std::vector<std::vector<uint32_t>> crowded;
  for_each_edge(draft, executor, [&](std::span<const uint32_t> corners) {
    if (corners.size() == 2 && (!cuts_twists || draft.from(corners[0]) != draft.from(corners[1]))) {
      draft.join(corners[0], corners[1]);
    } else if (corners.size() > 1) {
      crowded.emplace_back(corners.begin(), corners.end());
    }
  });
  if (crowded.empty()) return {};
  const ShellList patches = list_shells(draft);
  std::vector<uint32_t> left_over;
  for (const std::vector<uint32_t>& corners : crowded) {
    join_leaves(draft, leaves_around(draft, corners, patches), patches);
    for (const uint32_t corner : corners) {
      if (draft.twins[corner] == kNone) left_over.push_back(corner / 3);
    }
  }
  return left_over;
}

}  // namespace meshgauge
