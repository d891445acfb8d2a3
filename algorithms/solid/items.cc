#include "algorithms/solid/items.h"

#include <numeric>

#include "algorithms/solid/mend/box_index.h"
#include "core/exec/disjoint_sets.h"
#include "mesh/shape_options.h"

namespace meshgauge {

std::vector<uint32_t> items_of_shells(std::span<const Shell> shells) {
  std::vector<Box> boxes;
  for (const Shell& shell : shells) {
    if (shell.area > 0) boxes.push_back(shell.box);
  }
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
  for (const Shell& shell : shells) {
    items.push_back(kNone);
    if (!(shell.area > 0)) continue;
    uint32_t& number = numbers[sets.find(box++)];
    if (number == kNone) number = count++;
    items.back() = number;
  }
  return items;
}

}  // namespace meshgauge
