#include "algorithms/solid/items.h"

#include <algorithm>
#include <numeric>

#include "algorithms/solid/mend/box_index.h"
#include "core/exec/disjoint_sets.h"
#include "mesh/shape_options.h"

namespace meshgauge {

std::vector<uint32_t> items_of_boxes(std::span<const Box> all) {
  std::vector<Box> boxes;
  std::ranges::remove_copy_if(all, std::back_inserter(boxes), &Box::empty);
  std::vector<uint32_t> parents(boxes.size());
  std::iota(parents.begin(), parents.end(), 0);
  const DisjointSets sets{parents.data()};
  const BoxIndex index(boxes);
  for (uint32_t own = 0; own < boxes.size(); ++own) {
    // So many are enough to tie a heap together, and keep it from taking quadratic time.
    int left = 256;
    index.for_each_overlapping(boxes[own].grown(kRoundingShare), [&](uint32_t other) {
      sets.join(own, other);
      return --left > 0;
    });
  }
  std::vector<uint32_t> numbers(boxes.size(), kNone);
  std::vector<uint32_t> items;
  uint32_t box = 0;
  uint32_t count = 0;
  for (const Box& each : all) {
    items.push_back(kNone);
    if (each.empty()) continue;
    uint32_t& number = numbers[sets.find(box++)];
    if (number == kNone) number = count++;
    items.back() = number;
  }
  return items;
}

}  // namespace meshgauge
