#pragma once

#include <vector>

#include "mesh/view.h"

namespace meshgauge {

// The triangles that have area, on the host.
template <class Executor>
std::vector<Facet> download_facets(Executor& executor, const PackedView& mesh) {
  const auto positions = executor.download(mesh.positions, mesh.vertex_count);
  std::vector<Facet> facets;
  for (const auto [a, b, c] : executor.download(mesh.triangles, mesh.triangle_count)) {
    if (const Facet facet{positions[a], positions[b], positions[c]}; facet.has_area())
      facets.push_back(facet);
  }
  return facets;
}

}  // namespace meshgauge
