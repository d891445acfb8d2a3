#include "algorithms/repair/unite.h"

#include "algorithms/repair/inflate.h"
#include "algorithms/repair/rounded_union.h"
#include "core/exec/select.h"
#include "mesh/surface_box.h"

namespace meshgauge {
namespace {

Rounding rounding_for(const HostMesh& mesh, bool for_floats) {
  const Box box = surface_box_of(mesh);
  const double largest = greater(max_component(abs_components(box.min)), max_component(abs_components(box.max)));
  return {for_floats, std::ldexp(1.0, std::ilogb(for_floats ? largest : box.diagonal() / 2) - 23), box.diagonal()};
}

UnionInput with_negative_volumes(const HostMesh& mesh, Workers& workers) {
  UnionInput input{HostBuffer<Vec3>(std::span(mesh.positions)), HostBuffer<Triangle>(std::span(mesh.triangles))};
  cpu::Executor executor(workers);
  if (!mesh.info.negative_volumes.empty())
    input.add_negative_volumes(mesh.info.negative_volumes, numbered(executor, mesh.triangles.size()));
  return input;
}

// What a negative volume leaves goes with the first triangle of its object.
void adopt_new_faces(const HostMesh& mesh, std::span<const uint32_t> operands, std::span<PieceOrigin> origins) {
  for (PieceOrigin& origin : origins) {
    if (origin.triangle < mesh.triangles.size()) continue;
    const size_t first = mesh.info.negative_volumes[operands[origin.triangle] / 2 - 1].first_triangle;
    origin = {static_cast<uint32_t>(lesser(first, mesh.triangles.size() - 1)), false, true};
  }
}

double area_lost(const HostMesh& mesh, const RoundedUnion& united) {
  double area = 0;
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) area += facet_of(view_of(mesh), triangle).area();
  for (size_t piece = 0; piece < united.origins.size(); ++piece)
    area -= united.origins[piece].is_new ? 0 : facet_of(united.mesh.view(), piece).area();
  return greater(area, 0.0);
}

}  // namespace

// Faces that are flush but for rounding may cross anew whenever they are cut. Each further attempt therefore
// starts with those faces pushed farther into each other.
United unite(HostMesh mesh, bool for_floats, UnionSearches& searches, unsigned threads) {
  constexpr int kMaxAttempts = 6;
  Workers workers(threads);
  const Rounding rounding = rounding_for(mesh, for_floats);
  UnionFacts facts{.is_settled = false};
  std::optional<RoundedUnion> united;
  std::vector<uint32_t> troubled;
  std::vector<uint32_t> operands;
  for (int attempt = 0; attempt < kMaxAttempts && !facts.is_settled; ++attempt) {
    UnionInput input = with_negative_volumes(mesh, workers);
    operands = input.operands;
    const double inflation = attempt == 0 ? 0 : std::ldexp(4 * rounding.step, attempt);
    if (attempt > 0) inflate_patches(input, troubled, inflation, workers);
    facts.is_settled = united.emplace(std::move(input), rounding, searches, workers).run();
    if (attempt == 0) facts.pairs = united->first_pairs;
    facts.displacement = inflation + united->displacement;
    facts.has_changed = facts.has_changed || united->has_changed;
    troubled.insert(troubled.end(), united->troubled.begin(), united->troubled.end());
  }
  RoundedUnion& result = united.value();
  if (!facts.is_settled) result.give_up();
  adopt_new_faces(mesh, operands, result.origins);
  mesh.info.negative_volumes.clear();
  if (!facts.has_changed) return {facts, std::move(mesh)};
  facts.area_removed = area_lost(mesh, result);
  if (!std::exchange(mesh.info.instances, {}).empty()) mesh.info.unread.insert(kLostInstances);
  return {facts, with_attributes_of_pieces(std::move(result.mesh.positions), std::move(result.mesh.triangles),
                                           result.origins, std::move(mesh))};
}

}  // namespace meshgauge
