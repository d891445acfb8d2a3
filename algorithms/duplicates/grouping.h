// Groups files of the same shape. Signatures only say which pairs are worth a proof.
#pragma once

#include <functional>

#include "algorithms/align/alignment.h"
#include "algorithms/measure/signature.h"

namespace meshgauge {

struct KnownShape {
  std::optional<Signature> signature;  // One without is in no group.
  std::optional<double> unit;
};

// By their numbers. The first is the earlier.
struct FilePair {
  uint32_t first;
  uint32_t second;
};

// For each pair, how the second goes onto the first. They come in the order of the second.
using ProvePairs = std::function<std::vector<Alignment>(std::span<const FilePair> pairs)>;

struct Duplicate {
  uint32_t file;
  Transform onto_first;
  double max_distance = 0;
};

struct Grouping {
  // So that the work grows linearly, however alike the files are.
  static constexpr size_t kMaxFailures = 8;

  std::vector<std::vector<Duplicate>> groups;  // In the order of the files.
  uint64_t crowded_files = 0;  // Those that had more look-alikes than they were compared with.
};

// Each file of a group is within the limit of its first.
Grouping group_duplicates(std::span<const KnownShape> shapes, Motion motion, Length limit, unsigned threads,
                          const ProvePairs& prove);

}  // namespace meshgauge
