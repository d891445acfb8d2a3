#include "algorithms/repair/shell_sizes.h"

#include <numeric>

#include "core/exec/disjoint_sets.h"

namespace meshgauge {

ShellSizes::ShellSizes(const PackedView& mesh) : shells_(mesh.triangle_count, kNone) {
  std::vector<uint32_t> parents(mesh.vertex_count);
  std::iota(parents.begin(), parents.end(), 0);
  const DisjointSets sets{parents.data()};
  for (const auto [a, b, c] : std::span(mesh.triangles, mesh.triangle_count)) {
    sets.join(a, b);
    sets.join(a, c);
  }
  std::vector<uint32_t> numbers(mesh.vertex_count, kNone);
  for (size_t triangle = 0; triangle < mesh.triangle_count; ++triangle) {
    if (mesh.triangle(triangle).collapsed()) continue;
    const uint32_t first = sets.find(mesh.triangle(triangle).a);
    if (numbers[first] == kNone) {
      numbers[first] = static_cast<uint32_t>(sizes_.size());
      sizes_.emplace_back();
    }
    shells_[triangle] = numbers[first];
    const Facet facet = facet_of(mesh, triangle);
    sizes_[numbers[first]].volume += facet.scaled_volume(mesh.positions[first]) / 6;
    sizes_[numbers[first]].area += facet.area();
  }
}

}  // namespace meshgauge
