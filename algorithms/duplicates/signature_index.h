// Finds the files whose signatures are near a given one's, among those that come before it.
#pragma once

#include <span>
#include <vector>

#include "algorithms/measure/signature.h"

namespace meshgauge {

// A k-d tree.
class SignatureIndex {
 public:
  // The shape, and where they matter the size and the place.
  using Key = std::array<float, Signature::kSize + 2>;

  struct Entry {
    Key key;
    uint32_t file;
  };

  struct Neighbour {
    float squared_distance;
    uint32_t file;

    auto operator<=>(const Neighbour&) const = default;
  };

  explicit SignatureIndex(std::vector<Entry> entries);

  // In an order that keeps the searches for them within the cache.
  std::span<const Entry> entries() const { return entries_; }

  // Up to `most` within `reach`, the nearest first. Those that only rounding parts from it count as equally
  // near, and then the earliest comes first. So all copies of one shape find the same one, and quickly.
  std::vector<Neighbour> nearest_before(const Entry& entry, float reach, size_t most) const;

 private:
  static constexpr size_t kLeafEntries = 16;

  // The children of node n are 2n + 1 and 2n + 2, and share its entries evenly.
  struct Node {
    Key min;
    Key max;
    uint32_t first_file;
  };

  class Search;

  void build(size_t node, std::span<Entry> entries);

  std::vector<Entry> entries_;
  std::vector<Node> nodes_;
};

}  // namespace meshgauge
