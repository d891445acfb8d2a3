#include "algorithms/solid/unite/inflate.h"

#include <map>

#include "core/cpu/executor.h"
#include "core/exec/disjoint_sets.h"
#include "core/exec/select.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

void inflate_patches(UnionInput& mesh, std::span<const uint32_t> triangles, double distance,
                     Workers& workers) {
  constexpr double kCosineOfCrease = 0.95;
  cpu::Executor executor(workers);
  mesh.join_equal_positions(workers);
  const PackedView view = mesh.view();
  const auto normal_of = [&](size_t triangle) { return facet_of(view, triangle).normal(); };
  Surface<cpu::Executor> surface(executor, view);
  const uint32_t* partners = surface.edge_partners();
  HostBuffer<uint32_t> parents = numbered(executor, view.triangle_count);
  const DisjointSets patches{parents.data()};
  for (uint32_t corner = 0; corner < 3 * view.triangle_count; ++corner) {
    const uint32_t partner = other_half_edge(view, partners, corner);
    if (partner != kNone && dot(normal_of(corner / 3), normal_of(partner / 3)) > kCosineOfCrease)
      patches.join(corner / 3, partner / 3);
  }
  std::vector<bool> is_chosen(view.triangle_count);
  for (const uint32_t triangle : triangles) is_chosen[patches.find(triangle)] = true;

  // Each patch at a vertex has the same say, however many triangles it has there.
  std::map<std::pair<uint32_t, uint32_t>, Vec3> normals;
  for (uint32_t corner = 0; corner < 3 * view.triangle_count; ++corner) {
    const uint32_t patch = patches.find(corner / 3);
    if (is_chosen[patch])
      normals[{view.vertex_at(corner), patch}] += facet_of(view, size_t{corner / 3}).scaled_normal();
  }
  for (const auto& [place, normal] : normals) mesh.positions[place.first] += normalized(normal) * distance;

  // Two faces on the same vertices can't be moved apart. On a grid they may lie in one plane, and so cancel.
  const auto snapped = [&](double value) { return std::round(value / (distance / 2)) * (distance / 2); };
  for (const auto& [place, normal] : normals) {
    Vec3& position = mesh.positions[place.first];
    position = {snapped(position.x), snapped(position.y), snapped(position.z)};
  }
}

}  // namespace meshgauge
