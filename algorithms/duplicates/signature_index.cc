#include "algorithms/duplicates/signature_index.h"

#include <algorithm>
#include <bit>

namespace meshgauge {

SignatureIndex::SignatureIndex(std::vector<Entry> entries)
    : entries_(std::move(entries)), nodes_(2 * std::bit_ceil(divide_up(entries_.size(), kLeafEntries))) {
  if (!entries_.empty()) build(0, entries_);
}

void SignatureIndex::build(size_t node, std::span<Entry> entries) {
  Node own{entries[0].key, entries[0].key, entries[0].file};
  for (const Entry& entry : entries) {
    for (size_t axis = 0; axis < entry.key.size(); ++axis) {
      own.min[axis] = std::min(own.min[axis], entry.key[axis]);
      own.max[axis] = std::max(own.max[axis], entry.key[axis]);
    }
    own.first_file = std::min(own.first_file, entry.file);
  }
  nodes_[node] = own;
  if (entries.size() <= kLeafEntries) return;
  size_t widest = 0;
  for (size_t axis = 1; axis < own.min.size(); ++axis) {
    if (own.max[axis] - own.min[axis] > own.max[widest] - own.min[widest]) widest = axis;
  }
  const size_t half = entries.size() / 2;
  std::ranges::nth_element(entries, entries.begin() + static_cast<ptrdiff_t>(half), {},
                           [&](const Entry& entry) { return std::pair(entry.key[widest], entry.file); });
  build(2 * node + 1, entries.first(half));
  build(2 * node + 2, entries.subspan(half));
}

class SignatureIndex::Search {
 public:
  Search(const SignatureIndex& index, const Entry& query, float reach, size_t most)
      : index_(index), query_(query), most_(most), worst_{reach * reach, kNone} {}

  void visit(size_t node, std::span<const Entry> entries) {
    if (entries.size() <= kLeafEntries) {
      for (const Entry& entry : entries) offer(bound_for(entry.key, entry.key, entry.file));
      return;
    }
    const size_t half = entries.size() / 2;
    std::array bounds{bound_for(2 * node + 1), bound_for(2 * node + 2)};
    const size_t nearer = bounds[1] < bounds[0] ? 1 : 0;
    for (const size_t child : {nearer, 1 - nearer}) {
      if (is_wanted(bounds.at(child)))
        visit(2 * node + 1 + child, child == 0 ? entries.first(half) : entries.subspan(half));
    }
  }

  std::vector<Neighbour> found;

 private:
  // Nothing in the box is nearer, or as near and earlier.
  Neighbour bound_for(const Key& min, const Key& max, uint32_t first_file) const {
    constexpr float kRounding = 2e-6F;
    float square = 0;
    for (size_t axis = 0; axis < min.size(); ++axis) {
      const float gap = query_.key[axis] - std::min(std::max(query_.key[axis], min[axis]), max[axis]);
      square += gap * gap;
    }
    return {std::max(square, kRounding * kRounding), first_file};
  }

  Neighbour bound_for(size_t node) const {
    const Node& own = index_.nodes_[node];
    return bound_for(own.min, own.max, own.first_file);
  }

  bool is_wanted(const Neighbour& neighbour) const {
    return neighbour.file < query_.file && neighbour < worst_;
  }

  void offer(const Neighbour& neighbour) {
    if (!is_wanted(neighbour)) return;
    found.insert(std::ranges::upper_bound(found, neighbour), neighbour);
    found.resize(std::min(found.size(), most_));
    if (found.size() == most_) worst_ = found.back();
  }

  const SignatureIndex& index_;
  const Entry& query_;
  size_t most_;
  Neighbour worst_;
};

std::vector<SignatureIndex::Neighbour> SignatureIndex::nearest_before(const Entry& entry, float reach,
                                                                      size_t most) const {
  Search search(*this, entry, reach, most);
  search.visit(0, entries_);
  return std::move(search.found);
}

}  // namespace meshgauge
