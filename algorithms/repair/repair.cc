#include "algorithms/repair/repair.h"

#include "algorithms/repair/parts.h"
#include "algorithms/repair/repair_round.h"
#include "algorithms/solid/mend/on_host.h"
#include "core/geometry/floats.h"
#include "mesh/surface_box.h"
#include "mesh/used_vertices.h"
#include "mesh/weld.h"

namespace meshgauge {
namespace {

// Vertices of different parts stay apart.
struct SamePlaceInPart {
  static constexpr const char* kName = "duplicate_vertices";
  using Key = std::pair<Vec3, uint32_t>;
  PackedView mesh;
  std::span<const uint32_t> parts;

  bool takes_part(size_t /*vertex*/) const { return true; }
  Key key(size_t vertex) const {
    return {mesh.position(vertex), vertex < parts.size() ? parts[vertex] : kNone};
  }
  static uint64_t hash(const Key& key) { return quick_hash_position(key.first) + mix(key.second); }
  static bool equal(const Key& one, const Key& other) { return one == other; }
};

struct Welded {
  HostMesh mesh;
  bool differs = false;  // From welding the input by its positions alone.
};

// Unless `is_wanted_anyway`, the mesh is empty if it doesn't differ.
Welded weld_as_output(const HostMesh& mesh, const RepairOptions& options, cpu::Executor& executor,
                      bool is_wanted_anyway) {
  const std::vector<uint32_t> parts =
      options.for_welding ? std::vector<uint32_t>() : number_closed_parts(mesh);
  const bool has_parts = std::ranges::any_of(parts, [](uint32_t part) { return part != kNone; });
  const bool rounds = options.for_floats && std::ranges::any_of(mesh.positions, [](Vec3 position) {
                        return rounded_to_floats(position) != position;
                      });
  if (!has_parts && !rounds && !is_wanted_anyway) return {};
  HostMesh copy{HostBuffer<Vec3>(std::span(mesh.positions)), HostBuffer<Triangle>(std::span(mesh.triangles))};
  const size_t count = copy.positions.size();
  const uint64_t plain =
      has_parts || rounds ? count_duplicates(executor, count, SamePosition<PackedView>{view_of(copy)}) : 0;
  for (Vec3& position : copy.positions) position = rounds ? rounded_to_floats(position) : position;
  HostBuffer<uint32_t> firsts;
  const uint64_t joined = count_duplicates(executor, count, SamePlaceInPart{view_of(copy), parts}, &firsts);
  executor.for_each(copy.triangles.size(), RenumberTriangles{firsts.data(), copy.triangles.data()});
  return {std::move(copy), joined != plain || (has_parts && rounds)};
}

Mending mend(const HostMesh& mesh, const RepairOptions& options, cpu::Executor& executor) {
  const HostMesh welded = weld_as_output(mesh, options, executor, true).mesh;
  return mend_on_host(executor, view_of(welded), options.mend_options(surface_box_of(welded).diagonal()));
}

// An edit can part a cavity from the shell that it was joined to. If it then sticks out, it becomes a body.
double volume_inside_out(const Mending& mending) {
  double volume = 0;
  for (const Shell& shell : mending.plan.shells) volume += shell.is_inside_out ? fabs(shell.volume) : 0;
  return volume / std::pow(mending.frame.scale, 3);
}

// Then it needn't even be taken apart.
bool is_sound(const HostMesh& mesh, const Mending& mending, const RepairOptions& options) {
  const auto is_fine = [](const Shell& shell) {
    return shell.role == ShellRole::kBody && !shell.is_open && !shell.is_inside_out;
  };
  if (!mending.is_manifold || !mending.cleaned.empty() || mending.flaws.degenerate.count > 0 ||
      options.min_body || !std::ranges::all_of(mending.plan.shells, is_fine) ||
      !std::ranges::equal(mesh.triangles, mending.welded)) {
    return false;
  }
  const auto is_float = [](Vec3 position) { return rounded_to_floats(position) == position; };
  return (!options.for_floats || std::ranges::all_of(mesh.positions, is_float)) &&
         std::ranges::count(mark_used(mesh.triangles, mesh.positions.size()), 0) == 0;
}

}  // namespace

std::optional<HostMesh> welded_as_output(const HostMesh& mesh, const RepairOptions& options,
                                         unsigned threads) {
  Workers workers(threads);
  cpu::Executor executor(workers);
  const bool keeps_seams = !options.takes(RepairStep::kSeams);
  Welded welded = weld_as_output(mesh, options, executor, keeps_seams);
  return welded.differs || keeps_seams ? std::optional(std::move(welded.mesh)) : std::nullopt;
}

Repaired repair(HostMesh mesh, Mending mending, const RepairOptions& options, unsigned threads) {
  // One step can uncover work for an earlier one, and a second run of the command must find none.
  constexpr int kMaxRounds = 6;
  Workers workers(threads);
  cpu::Executor executor(workers);
  RepairFacts facts{.gap = mending.gap};
  for (int round = 1; !is_sound(mesh, mending, options); ++round) {
    const Changes before = facts.changes;
    RepairRoundResult result = repair_once(std::move(mesh), mending, options, executor, facts);
    mesh = std::move(result.mesh);
    if (!result.may_leave_work || facts.changes == before || !options.steps.all() || round == kMaxRounds)
      break;
    mending = mend(mesh, options, executor);
    facts.changed_volume += volume_inside_out(mending);
  }
  // Placing one copy for another could bring vertices that were just parted together again, and a core
  // belongs to no one copy.
  if ((facts.displacement > 0 || facts.has_core) && !std::exchange(mesh.info.instances, {}).empty())
    mesh.info.unread.insert(kLostInstances);
  return {facts, std::move(mesh)};
}

Repaired repair(HostMesh mesh, const RepairOptions& options, unsigned threads) {
  Workers workers(threads);
  cpu::Executor executor(workers);
  Mending mending = mend(mesh, options, executor);
  return repair(std::move(mesh), std::move(mending), options, threads);
}

}  // namespace meshgauge
