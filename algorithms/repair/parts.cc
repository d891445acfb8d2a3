#include "algorithms/repair/parts.h"

#include <unordered_map>

#include "core/geometry/hash.h"
#include "mesh/halfedge_mesh.h"

namespace meshgauge {

std::vector<uint32_t> number_closed_parts(const HostMesh& mesh) {
  std::vector<uint32_t> parts(mesh.positions.size(), kNone);
  std::unordered_map<uint64_t, uint32_t> numbers;  // By shape.
  // By runs, since instances share a name. Groups come last, as the finer of the two.
  for (const Labels* labels : {&mesh.info.objects, &mesh.info.groups}) {
    const std::vector<Labels::Run>& runs = labels->runs();
    for (size_t run = 0; runs.size() > 1 && run < runs.size(); ++run) {
      const size_t end = run + 1 < runs.size() ? runs[run + 1].first_triangle : mesh.triangles.size();
      const auto own = std::span(mesh.triangles).first(end).subspan(runs[run].first_triangle);
      uint64_t imbalance = 0;  // Each half-edge cancels its twin.
      uint64_t shape = 0;
      for (const Triangle triangle : own) {
        for (uint32_t side = 0; side < 3; ++side) {
          const uint32_t from = triangle[side];
          const uint32_t to = triangle[(side + 1) % 3];
          imbalance += mix(key_of_edge(from, to)) - mix(key_of_edge(to, from));
          shape += hash_position(mesh.positions[from]);
        }
      }
      if (imbalance != 0) continue;
      const uint32_t number = numbers.try_emplace(shape, numbers.size()).first->second;
      for (const auto [a, b, c] : own) parts[a] = parts[b] = parts[c] = number;
    }
  }
  return parts;
}

}  // namespace meshgauge
