#include "algorithms/repair/solid_cleanup.h"

#include <unordered_map>

#include "algorithms/solid/mend/mended.h"

namespace meshgauge {
namespace {

using HostSurface = Surface<cpu::Executor>;
using Editable = EditableSurface<cpu::Executor>;

// Runs a step that renumbers, drops or turns triangles, and takes over its result. Returns its count.
template <class Step>
uint64_t apply(HalfedgeMesh& mesh, cpu::Executor& executor, bool turns, const Step& step) {
  if (mesh.triangles.empty()) return 0;
  HostSurface surface(executor, mesh.view());
  surface.expect(needs::kShape);
  Editable editable(surface);
  const uint64_t count = step(editable);
  if (count == 0) return 0;
  const PackedView result = editable->view();
  for (size_t index = 0; index < result.triangle_count; ++index) {
    if (turns && result.triangles[index].b != mesh.triangles[index].b) mesh.reverse_winding(index);
    mesh.triangles[index] = result.triangles[index];
  }
  mesh.compact();
  return count;
}

// Where `solid` adds slivers without area, this cuts the triangles at the edge.
uint64_t split_at_t_junctions(HalfedgeMesh& mesh, cpu::Executor& executor, const UnitFrame& frame,
                              double gap) {
  if (mesh.triangles.empty()) return 0;
  HostSurface surface(executor, mesh.view());
  const TJunctions<cpu::Executor> found = find_t_junctions(surface, frame, gap);
  std::unordered_multimap<uint64_t, size_t> firsts;  // Of each edge's junctions.
  for (size_t index = 0; index < found.keys.size(); ++index) {
    if (index > 0 && found.keys[index] >> 32 == found.keys[index - 1] >> 32) continue;
    const BoundaryEdge edge = found.boundary_edges[found.keys[index] >> 32];
    firsts.emplace(key_of_edge(edge.from, edge.to), index);
  }
  // A split moves one other edge into a new triangle, which comes up later.
  for (uint32_t corner = 0; corner < mesh.corner_count() && !firsts.empty(); ++corner) {
    const auto entry = firsts.find(key_of_edge(mesh.from(corner), mesh.to(corner)));
    if (entry == firsts.end() || mesh.is_dropped(corner / 3)) continue;
    const uint64_t edge = found.keys[entry->second] >> 32;
    uint32_t rest = corner;
    for (size_t index = entry->second; index < found.keys.size() && found.keys[index] >> 32 == edge;
         ++index) {
      rest = mesh.split(rest, found.vertices[index]);
    }
    firsts.erase(entry);
  }
  mesh.compact();
  return found.keys.size();
}

std::vector<uint32_t> sorted_vertices(const HalfedgeMesh& mesh, size_t first, size_t end) {
  std::vector<uint32_t> vertices;
  for (uint32_t corner = corner_of(first, 0); corner < 3 * end; ++corner)
    vertices.push_back(mesh.from(corner));
  std::ranges::sort(vertices);
  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
  return vertices;
}

void split_like(HalfedgeMesh& mesh, size_t first, size_t model, size_t count) {
  std::unordered_map<uint32_t, uint32_t> sources;
  Vec3 normal{};
  Vec3 model_normal{};
  for (size_t offset = 0; offset < count; ++offset) {
    normal += mesh.facet(first + offset).scaled_normal();
    model_normal += mesh.facet(model + offset).scaled_normal();
    for (uint32_t side = 0; side < 3; ++side) {
      sources[mesh.triangles[first + offset][side]] = mesh.source_of(corner_of(first + offset, side));
    }
  }
  for (size_t offset = 0; offset < count; ++offset) {
    auto [a, b, c] = mesh.triangles[model + offset];
    if (dot(normal, model_normal) < 0) std::swap(b, c);
    mesh.triangles[first + offset] = {a, b, c};
    mesh.provenances[first + offset].corners = {sources[a], sources[b], sources[c]};
  }
}

}  // namespace

void split_copies_alike(HalfedgeMesh& mesh, std::span<const uint8_t> continues_face, bool all_or_none) {
  struct Copy {
    size_t first, model, count;
  };
  std::vector<Copy> copies;
  std::unordered_map<uint64_t, size_t> models;
  for (size_t first = 0, end = 1; first < continues_face.size(); first = end++) {
    while (end < continues_face.size() && continues_face[end] != 0) ++end;
    const size_t count = end - first;
    if (count == 1) continue;
    const std::vector<uint32_t> vertices = sorted_vertices(mesh, first, end);
    if (vertices.size() != count + 2) continue;
    uint64_t hash = 0;
    for (const uint32_t vertex : vertices) hash = mix(hash + kGoldenRatioBits + vertex);
    const size_t model = models.try_emplace(hash, first).first->second;
    if (model != first && sorted_vertices(mesh, model, model + count) == vertices)
      copies.push_back({first, model, count});
  }
  if (all_or_none && copies.size() < models.size()) return;
  for (const auto [first, model, count] : copies) split_like(mesh, first, model, count);
}

void apply_solid_cleanup(HalfedgeMesh& mesh, cpu::Executor& executor, const RepairOptions& options,
                         double gap, Changes& changes) {
  using enum RepairStep;
  if (mesh.triangles.empty()) return;
  const UnitFrame frame = HostSurface(executor, mesh.view()).frame();
  const auto take = [&](RepairStep step, const auto& run) {
    if (!options.takes(step)) return;
    const size_t before = mesh.triangles.size();
    const uint64_t count = apply(mesh, executor, step == kFlipped, run);
    // Copies that have to stay are counted too.
    changes[step] += step == kDoubled ? before - mesh.triangles.size() : count;
  };
  const auto drop_and_turn = [&] {
    take(kDoubled, [](Editable& surface) {
      const DroppedDuplicates dropped = drop_duplicates(surface);
      return dropped.doubled.count + dropped.two_sided.count;
    });
    take(kFlipped, [](Editable& surface) { return orient_patches(surface, SIZE_MAX).count; });
  };
  take(kSeams, [&](Editable& surface) { return merge_seams(surface, frame, gap).count; });
  drop_and_turn();
  const uint64_t junctions = options.takes(kSeams) ? split_at_t_junctions(mesh, executor, frame, gap) : 0;
  changes[kSeams] += junctions;
  if (junctions > 0) drop_and_turn();
}

}  // namespace meshgauge
