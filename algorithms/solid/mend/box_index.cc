#include "algorithms/solid/mend/box_index.h"

namespace meshgauge {

BoxIndex::BoxIndex(std::span<const Box> boxes) : boxes_(boxes) {
  constexpr size_t kFew = 64;
  if (boxes.size() <= kFew) return;
  // Each is a collapsed triangle along its diagonal.
  HostMesh diagonals;
  Box all;
  for (const Box& box : boxes) {
    const auto first = static_cast<uint32_t>(diagonals.positions.size());
    diagonals.positions.append(std::array{box.min, box.max});
    diagonals.triangles.push_back({first, first + 1, first + 1});
    all.merge(box);
  }
  Workers workers(1);
  cpu::Executor executor(workers);
  bvh_.emplace(executor, view_of(diagonals), all, UnitFrame{{}, 1}, BvhDetail::kAabbsOnly);
}

void BoxIndex::for_each_overlapping(const Box& box, const std::function<bool(uint32_t)>& visit) const {
  const auto goes_on = [&](uint32_t number) { return !boxes_[number].overlaps(box) || visit(number); };
  if (!bvh_) {
    uint32_t number = 0;
    while (number < boxes_.size() && goes_on(number)) ++number;
    return;
  }
  const Bvh bvh = bvh_->view(BvhDetail::kAabbsOnly);
  uint64_t steps = 0;
  bvh.search([&](uint32_t node, int child) { return bvh.nodes[node].boxes[child].widened().overlaps(box); },
             [&](uint32_t place) { return goes_on(bvh.triangles[place]); }, steps);
}

}  // namespace meshgauge
