// Compares what two meshes have besides their shapes, on the host.
#pragma once

#include "algorithms/distance/comparison.h"

namespace meshgauge {

struct AttributeComparison {
  std::vector<DifferenceKind> kinds;  // Those to look for.
  bool is_one_format = false;         // Otherwise only what any format holds of a material counts.
  bool has_same_triangles = false;

  // Where the triangles differ: how far apart the surfaces are, if they count as the same shape.
  std::optional<double> distance;

  unsigned threads = 0;
};

// Both must have been loaded with their colours. The kinds come in their own order.
std::vector<DifferenceKind> differing_attributes(const HostMesh& a, const HostMesh& b,
                                                 const AttributeComparison& how);

}  // namespace meshgauge
