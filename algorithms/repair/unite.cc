#include "algorithms/repair/unite.h"

#include "algorithms/repair/rounded_union.h"
#include "algorithms/solid/unite/inflate.h"
#include "core/exec/disjoint_sets.h"
#include "core/exec/select.h"
#include "mesh/surface_box.h"

namespace meshgauge {
namespace {

Rounding rounding_for(const HostMesh& mesh, bool for_floats) {
  const Box box = surface_box_of(mesh);
  const double largest =
      greater(max_component(abs_components(box.min)), max_component(abs_components(box.max)));
  return {for_floats, std::ldexp(1.0, std::ilogb(for_floats ? largest : box.diagonal() / 2) - 23),
          box.diagonal()};
}

// The mesh, and then the shells that are added to it.
struct Operands {
  UnionInput input;
  std::vector<uint32_t> owners;  // For each added triangle, the mesh's own whose names and material it takes.
};

constexpr size_t kTrianglesOfSlab = 8;

void add_slab_behind(uint32_t triangle, double thickness, Operands& all) {
  UnionInput& input = all.input;
  const Facet facet = facet_of(input.view(), size_t{triangle});
  const Triangle front = input.triangles[triangle];
  const auto back = static_cast<uint32_t>(input.positions.size());
  input.triangles.append(std::array{front, Triangle{back, back + 2, back + 1}});
  for (uint32_t side = 0; side < 3; ++side) {
    const uint32_t next = (side + 1) % 3;
    input.positions.push_back(facet.corner(side) - facet.normal() * thickness);
    input.triangles.append(std::array{Triangle{front[next], front[side], back + side},
                                      Triangle{front[next], back + side, back + next}});
  }
  all.owners.insert(all.owners.end(), kTrianglesOfSlab, triangle);
  if (!input.operands.empty())
    input.operands.resize(input.triangles.size(), uint32_t{input.operands[triangle]});
}

Operands operands_of(const HostMesh& mesh, const std::set<uint32_t>& fins, double thickness,
                     Workers& workers) {
  Operands all{
      {HostBuffer<Vec3>(std::span(mesh.positions)), HostBuffer<Triangle>(std::span(mesh.triangles))}};
  const size_t count = mesh.triangles.size();
  if (const std::vector<NegativeVolume>& volumes = mesh.info.negative_volumes; !volumes.empty()) {
    cpu::Executor executor(workers);
    all.input.add_negative_volumes(volumes, numbered(executor, count));
    for (const uint32_t operand : std::span(all.input.operands).subspan(count))
      all.owners.push_back(static_cast<uint32_t>(lesser(volumes[operand / 2 - 1].first_triangle, count - 1)));
  }
  for (const uint32_t triangle : fins) add_slab_behind(triangle, thickness, all);
  return all;
}

double area_lost(const HostMesh& mesh, const RoundedUnion& united) {
  double area = 0;
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
    area += facet_of(view_of(mesh), triangle).area();
  for (size_t piece = 0; piece < united.origins.size(); ++piece)
    area -= united.origins[piece].is_new ? 0 : facet_of(united.mesh.view(), piece).area();
  return greater(area, 0.0);
}

// What is left of the slabs, whose triangles start at `first`. Pieces that share a vertex are one sheet.
void count_slabs(const RoundedUnion& united, size_t first, Workers& workers, UnionFacts& facts) {
  cpu::Executor executor(workers);
  HostBuffer<uint32_t> parents = numbered(executor, united.mesh.positions.size());
  const DisjointSets sheets{parents.data()};
  std::set<uint32_t> vertices;
  size_t joins = 0;
  for (size_t piece = 0; piece < united.origins.size(); ++piece) {
    if (united.origins[piece].triangle < first) continue;
    const auto [a, b, c] = united.mesh.triangles[piece];
    vertices.insert({a, b, c});
    joins += sheets.join(a, b) + sheets.join(a, c);
    facts.area_added += facet_of(united.mesh.view(), piece).area();
  }
  facts.sheets = vertices.size() - joins;
}

}  // namespace

// Faces that are flush but for rounding may cross anew whenever they are cut. Each further attempt therefore
// starts with those faces pushed farther into each other.
United unite(HostMesh mesh, const UnionOptions& options, UnionSearches& searches) {
  constexpr int kMaxAttempts = 6;
  constexpr int kMaxThickenings = 2;
  Workers workers(options.threads);
  const Rounding rounding = rounding_for(mesh, options.for_floats);
  UnionFacts facts;
  std::optional<RoundedUnion> united;
  std::vector<uint32_t> owners;
  std::set<uint32_t> fins;
  std::vector<uint32_t> troubled;
  const auto try_with = [&](double inflation) -> const RoundedUnion& {
    Operands operands = operands_of(mesh, fins, options.thickness, workers);
    owners = std::move(operands.owners);
    if (inflation > 0) inflate_patches(operands.input, troubled, inflation, workers);
    facts.is_settled = united.emplace(std::move(operands.input), rounding, searches, workers).run();
    facts.displacement = inflation + united->displacement;
    troubled.insert(troubled.end(), united->troubled.begin(), united->troubled.end());
    return *united;
  };
  const RoundedUnion& first = try_with(0);
  facts.pairs = first.first_pairs;
  facts.has_changed = first.has_changed;
  // Returns whether the last attempt has found new ones.
  const auto take_fins = [&] {
    const size_t known = fins.size();
    const std::set<uint32_t>& found = united.value().fins;
    if (options.thickness > 0)
      fins.insert(found.begin(), found.lower_bound(static_cast<uint32_t>(mesh.triangles.size())));
    return fins.size() > known;
  };
  for (int failures = 0, thickenings = 0; failures + 1 < kMaxAttempts;) {
    if (thickenings < kMaxThickenings && take_fins()) {
      ++thickenings;
    } else if (facts.is_settled) {
      break;
    } else {
      ++failures;
    }
    try_with(failures == 0 ? 0 : std::ldexp(4 * rounding.step, failures));
  }

  RoundedUnion& result = united.value();
  if (!facts.is_settled) result.give_up();
  const size_t first_slab = mesh.triangles.size() + owners.size() - kTrianglesOfSlab * fins.size();
  if (!fins.empty()) count_slabs(result, first_slab, workers, facts);
  for (PieceOrigin& origin : result.origins) {
    if (origin.triangle >= mesh.triangles.size())
      origin = {owners[origin.triangle - mesh.triangles.size()], false, true};
  }
  mesh.info.negative_volumes.clear();
  if (!facts.has_changed) return {facts, std::move(mesh)};
  facts.area_removed = area_lost(mesh, result);
  if (!std::exchange(mesh.info.instances, {}).empty()) mesh.info.unread.insert(kLostInstances);
  return {facts, with_attributes_of_pieces(std::move(result.mesh.positions), std::move(result.mesh.triangles),
                                           result.origins, std::move(mesh))};
}

}  // namespace meshgauge
