#include "algorithms/repair/repair_round.h"

#include <map>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "algorithms/repair/degenerate.h"
#include "algorithms/repair/join_twins.h"
#include "algorithms/repair/provenance.h"
#include "algorithms/repair/shell_sizes.h"
#include "algorithms/repair/split_nonmanifold.h"
#include "algorithms/repair/thicken.h"
#include "algorithms/repair/wall_core.h"
#include "algorithms/solid/mend/on_host.h"
#include "core/exec/disjoint_sets.h"
#include "mesh/remap.h"
#include "mesh/used_vertices.h"

namespace meshgauge {
namespace {

using enum RepairStep;

// What is known of a triangle of the input that belongs to a sheet.
struct SheetSource {
  double clearance = kInfinity;
  bool is_buried = true;
  bool is_two_sided = false;
};

class RepairRound {
 public:
  RepairRound(HostMesh mesh, const Mending& mending, const RepairOptions& options, cpu::Executor& executor,
              RepairFacts& facts)
      : input_(std::move(mesh)),
        mending_(mending),
        shells_(mending.plan.shells),
        options_(options),
        executor_(executor),
        facts_(facts),
        changes_(facts.changes),
        corners_(mending),
        labels_(mending.welded.size()) {}

  RepairRoundResult run() {
    count_welded_and_unused_vertices();
    mesh_.positions = std::move(input_.positions);
    mesh_.keeps_to_floats = options_.for_floats;
    mesh_.first_blend = static_cast<uint32_t>(3 * input_.triangles.size());
    for (Vec3& position : mesh_.positions) position = mesh_.rounded(position);
    const HostMesh core = find_core();
    add_cleaned_triangles();
    add_fills();
    add_cancelled_triangles();
    orient_shells();
    const Changes before = changes_;
    const bool needs_twins = !mending_.is_manifold || !sheets_.empty() || has_zero_area_triangles(mesh_);
    if (needs_twins) {
      join_twins(mesh_, labels_, executor_);
      if (options_.takes(kDegenerate)) changes_[kDegenerate] += drop_zero_area_triangles(mesh_);
      drop_sheets();
      if (options_.takes(kNonmanifold) && (options_.parts_bodies || has_open_edges()))
        changes_[kNonmanifold] += split_nonmanifold(mesh_, executor_);
      finish_sheets();
      add_core(core);
    }
    if (options_.min_body) drop_small_bodies(*options_.min_body);
    mesh_.compact();
    const bool may_leave_work =
        changes_ != before || (mending_.may_cross && mending_.flaws.inside_out.count > 0);
    return {finish(), may_leave_work};
  }

 private:
  void count_welded_and_unused_vertices() {
    const auto count_used = [&](std::span<const Triangle> triangles) {
      return std::ranges::count(mark_used(triangles, input_.positions.size()), 1);
    };
    const ptrdiff_t used = count_used(input_.triangles);
    if (options_.takes(kUnused)) changes_[kUnused] += std::ssize(input_.positions) - used;
    changes_[kSeams] +=
        greater<ptrdiff_t>(0, used - count_used(mending_.welded)) + mending_.flaws.seams.count;
  }

  uint32_t source_of(size_t cleaned) const {
    return mending_.sources.empty() ? static_cast<uint32_t>(cleaned) : mending_.sources[cleaned];
  }
  bool was_two_sided(uint32_t source) const {
    return !mending_.is_two_sided.empty() && mending_.is_two_sided[source] != 0;
  }
  static bool is_sheet(const Shell& shell) {
    return shell.role == ShellRole::kSheet || shell.role == ShellRole::kWall;
  }

  // Of a closed shell without volume, the side that faces against its largest triangle is the other's back.
  bool is_back_of_flat_shell(const Shell& shell, Triangle own) const {
    if (shell.role != ShellRole::kSheet || shell.is_open) return false;
    const auto normal_of = [&](Triangle any) { return facet_of(mesh_.view(), any).normal(); };
    return dot(normal_of(own), normal_of(mending_.triangles()[shell.largest])) < -0.99;
  }

  void add_cleaned_triangles() {
    const std::span<const Triangle> cleaned = mending_.triangles();
    mesh_.triangles.reserve(cleaned.size());
    mesh_.provenances.reserve(cleaned.size() + cleaned.size() / 8);
    for (size_t index = 0; index < cleaned.size(); ++index) {
      const uint32_t source = source_of(index);
      const uint32_t number = mending_.shells[index];
      Triangle own = cleaned[index];
      if (number != kNone &&
          (shells_[number].role == ShellRole::kSpare || is_back_of_flat_shell(shells_[number], own)))
        own = {own.a, own.a, own.a};
      // Dropped ones keep their places for now, since the fills refer to corners by number.
      mesh_.triangles.push_back(own);
      mesh_.provenances.push_back(own.collapsed() ? FaceProvenance{source}
                                                  : corners_.trace(own, source, mesh_));
      if (!own.collapsed()) labels_[source] = {number, is_sheet(shells_[number])};
    }
    mesh_.twins.assign(mesh_.corner_count(), kNone);
    for (uint32_t source = 0; source < labels_.size(); ++source) {
      const bool has_cancelled = !mending_.cancelled.empty() && !mending_.cancelled[source].collapsed();
      if (labels_[source].shell == kNone && !has_cancelled && !corners_.triangle(source).collapsed())
        corners_.add_dropped(source);
    }
    for (const auto& [triangle, is_buried, clearance] : mending_.sheet_triangles) {
      if (mesh_.is_dropped(triangle)) continue;
      SheetSource& sheet = sheets_[source_of(triangle)];
      const bool is_flat_shell = !shells_[mending_.shells[triangle]].is_open;
      sheet = {lesser(sheet.clearance, clearance), sheet.is_buried && is_buried,
               was_two_sided(source_of(triangle)) || is_flat_shell};
    }
  }

  // A fill takes its object, group and material from one triangle on its boundary. Each corner takes its
  // values from a neighbouring corner.
  void add_fills() {
    if (!options_.takes(kHoles)) return;
    const double unit_volume = std::pow(mending_.frame.scale, -3);
    facts_.guessed_volume += mending_.plan.volume_of_doubtful_cavities() * unit_volume;
    for (const Fill& fill : mending_.plan.fills) {
      if (shells_[fill.shell].role != ShellRole::kBody || fill.edges > options_.max_hole.value_or(UINT64_MAX))
        continue;
      ++changes_[kHoles];
      facts_.guessed_volume += fill.doubtful_volume * unit_volume;
      for (size_t place = 0; place < fill.triangles.size(); ++place) {
        const auto [a, b, c] = fill.corners_beside[place];
        const uint32_t source = mesh_.provenances[fill.corners_beside[0].a / 3].triangle;
        mesh_.add_triangle(
            fill.triangles[place],
            {source, {mesh_.source_of(a), mesh_.source_of(b), mesh_.source_of(c)}, false, true});
      }
    }
  }

  // All of them are one more shell.
  void add_cancelled_triangles() {
    if (mending_.cancelled_triangles.empty()) return;
    const PackedView all{mesh_.positions.data(), mending_.cancelled.data(), mesh_.positions.size(),
                         mending_.cancelled.size()};
    const HostBuffer<Triangle> oriented = oriented_on_host(executor_, all, mending_.frame);
    for (const auto& [source, is_buried, clearance] : mending_.cancelled_triangles) {
      mesh_.add_triangle(oriented[source], corners_.trace(oriented[source], source, mesh_));
      labels_[source] = {static_cast<uint32_t>(shells_.size()), true};
      sheets_[source] = {clearance, is_buried, true};
    }
  }

  void orient_shells() {
    for (size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
      FaceProvenance& provenance = mesh_.provenances[triangle];
      const ShellLabel label = labels_[provenance.triangle];
      if (mesh_.is_dropped(triangle) || label.is_sheet) continue;
      if (shells_[label.shell].is_inside_out && options_.takes(kFlipped)) mesh_.reverse_winding(triangle);
      if (provenance.is_new) provenance.is_reversed = false;
      if (!provenance.is_reversed || !was_two_sided(provenance.triangle)) continue;
      // The copy that was dropped faced the right way, and its looks are those that were seen.
      FaceProvenance unflipped = provenance;
      unflipped.corners = provenance.corners.reversed();
      if (const auto back = corners_.back_of(mesh_.triangles[triangle].reversed(), unflipped)) {
        provenance = *back;
        labels_[provenance.triangle] = label;
      }
    }
  }

  // As sheets have, and bodies that can't be oriented.
  bool has_open_edges() const {
    for (uint32_t corner = 0; corner < mesh_.corner_count(); ++corner) {
      if (mesh_.twins[corner] == kNone && !mesh_.is_dropped(corner / 3)) return true;
    }
    return false;
  }

  const SheetSource* sheet_at(size_t triangle) const {
    const uint32_t source = mesh_.provenances[triangle].triangle;
    return mesh_.is_dropped(triangle) || !labels_[source].is_sheet ? nullptr : &sheets_.at(source);
  }

  // Those that lie wholly within bodies are inner walls, which nobody can see.
  void drop_sheets() {
    if (sheets_.empty()) return;
    std::vector<uint32_t> parents(mesh_.triangles.size());
    std::iota(parents.begin(), parents.end(), 0);
    const DisjointSets sets{parents.data()};
    std::vector<uint32_t> triangles;
    for (uint32_t triangle = 0; triangle < parents.size(); ++triangle) {
      if (sheet_at(triangle) == nullptr) continue;
      triangles.push_back(triangle);
      for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
        if (mesh_.twins[corner] != kNone) sets.join(triangle, mesh_.twins[corner] / 3);
      }
    }
    std::vector<bool> is_exposed(parents.size());
    for (const uint32_t triangle : triangles) {
      if (!sheet_at(triangle)->is_buried) is_exposed[sets.find(triangle)] = true;
    }
    for (const uint32_t triangle : triangles) {
      const uint32_t first = sets.find(triangle);
      // A wall that two bodies share only repeats their triangles.
      const bool is_shared_wall = sheet_at(triangle)->is_two_sided && !is_exposed[first];
      const bool is_treated =
          options_.takes(kSheets) && (!is_exposed[first] || options_.sheets != SheetTreatment::kKeep);
      const bool goes =
          is_shared_wall || (is_treated && (!is_exposed[first] || options_.sheets == SheetTreatment::kDrop));
      if (triangle == first && is_treated && !is_shared_wall) {
        ++changes_[kSheets];
        facts_.dropped_sheets += goes ? 1 : 0;
      }
      if (goes && !is_shared_wall) dropped_on_purpose_.insert(mesh_.provenances[triangle].triangle);
      if (goes) mesh_.drop(triangle);
    }
  }

  // Thickens them, or gives the two-sided ones their backs again.
  void finish_sheets() {
    const bool thickens = options_.thickens_sheets();
    std::vector<SheetFace> faces;
    for (uint32_t triangle = 0; triangle < mesh_.triangles.size() && !sheets_.empty(); ++triangle) {
      const SheetSource* sheet = sheet_at(triangle);
      if (sheet == nullptr || (!thickens && !sheet->is_two_sided)) continue;
      faces.push_back({triangle, sheet->clearance, back_for(triangle, sheet->is_two_sided)});
    }
    for (const SheetFace& face : faces) {
      if (labels_[face.back.triangle].shell == kNone)
        labels_[face.back.triangle] = {labels_[mesh_.provenances[face.triangle].triangle].shell};
    }
    if (thickens) {
      return thicken(mesh_, faces,
                     {options_.thickness.given(mending_.diagonal), mending_.diagonal, !mending_.may_cross},
                     executor_);
    }
    for (const SheetFace& face : faces)
      mesh_.add_triangle(mesh_.triangles[face.triangle].reversed(), face.back);
  }

  HostMesh find_core() {
    if (!options_.thickens_sheets() || std::ranges::count(shells_, ShellRole::kWall, &Shell::role) == 0)
      return {};
    WallCore core =
        core_of_walls(mesh_.positions, mending_, options_.thickness.given(mending_.diagonal), executor_);
    facts_.changed_volume += core.missed_volume;
    return std::move(core.mesh);
  }

  // It takes its object, group and looks from the largest wall.
  void add_core(const HostMesh& core) {
    if (core.triangles.empty()) return;
    const auto area_as_wall = [](const Shell& shell) {
      return shell.role == ShellRole::kWall ? shell.area : 0;
    };
    const uint32_t source = source_of(std::ranges::max(shells_, {}, area_as_wall).largest);
    const uint32_t corner = corner_of(source, 0);
    const auto first = static_cast<uint32_t>(mesh_.positions.size());
    for (const Vec3 position : core.positions) mesh_.add_vertex(position);
    for (const auto [a, b, c] : core.triangles)
      mesh_.add_triangle({first + a, first + b, first + c}, {source, {corner, corner, corner}, false, true});
    facts_.has_core = true;
  }

  FaceProvenance back_for(uint32_t triangle, bool is_two_sided) {
    FaceProvenance& front = mesh_.provenances[triangle];
    const FaceProvenance mirrored{front.triangle, front.corners.reversed(), !front.is_reversed, true};
    const Triangle own = corners_.vertices_of(front, mesh_.triangles[triangle], mesh_.first_blend);
    if (!is_two_sided) return {mirrored.triangle, mirrored.corners, true, true};
    if (!front.is_reversed) return corners_.back_of(own, front).value_or(mirrored);
    // It was flipped to agree with its neighbours, so the two sides change places.
    const FaceProvenance original{front.triangle, mirrored.corners};
    const std::optional<FaceProvenance> other = corners_.back_of(own.reversed(), original);
    if (!other) return original;
    labels_[other->triangle] = labels_[front.triangle];
    front = *other;
    return original;
  }

  // Cavities of that size go too, and the largest body never does.
  void drop_small_bodies(double share) {
    const ShellSizes bodies(mesh_.view());
    Series volumes;
    for (const auto& body : bodies.all()) volumes.add(fabs(body.volume));
    const double least = lesser(share * volumes.sum, volumes.range.max);
    const auto is_small = [&](const ShellSizes::Size& body) { return fabs(body.volume) < least; };
    changes_.small_bodies += std::ranges::count_if(bodies.all(), is_small);
    for (size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
      if (mesh_.triangles[triangle].collapsed() || !is_small(bodies.at_triangle(triangle))) continue;
      dropped_on_purpose_.insert(mesh_.provenances[triangle].triangle);
      mesh_.drop(triangle);
    }
  }

  // Puts back what the steps that weren't asked for would have taken out, and counts the rest.
  void account_for_triangles() {
    std::vector<bool> is_kept(labels_.size());
    for (size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
      const FaceProvenance& provenance = mesh_.provenances[triangle];
      if (provenance.is_new) {
        facts_.area_added += mesh_.facet(triangle).area();
        continue;
      }
      is_kept[provenance.triangle] = true;
      if (provenance.is_reversed && !options_.takes(kFlipped)) mesh_.reverse_winding(triangle);
      changes_[kFlipped] += provenance.is_reversed ? 1 : 0;
    }
    for (uint32_t source = 0; source < is_kept.size(); ++source) {
      if (is_kept[source]) continue;
      const Triangle own = corners_.triangle(source);
      const double area = facet_of(mesh_.view(), own).area();
      const bool was_collapsed = mending_.welded[source].collapsed();
      const bool is_copy = !own.collapsed() && !dropped_on_purpose_.contains(source) &&
                           (area > 0 || labels_[source].shell == kNone);
      if ((was_collapsed && !options_.takes(kDegenerate)) || (is_copy && !options_.takes(kDoubled))) {
        mesh_.add_triangle(own, corners_.trace(own, source, mesh_));
        continue;
      }
      if (was_collapsed || is_copy) ++changes_[was_collapsed ? kDegenerate : kDoubled];
      facts_.area_removed += area;
    }
  }

  HostMesh finish() {
    if (mesh_.triangles.empty()) {
      throw Error(ErrorCode::kEmpty,
                  dropped_on_purpose_.empty()
                      ? "no triangle of the mesh has any area, so there is no surface to repair"
                      : "the mesh has only sheets, so --sheets drop would leave nothing");
    }
    account_for_triangles();
    facts_.displacement = greater(facts_.displacement, mesh_.max_displacement);
    HostMesh result = with_attributes(std::move(mesh_), std::move(input_));
    // Vertices that a repair step left unused go too, but are counted under that step.
    if (options_.takes(kUnused)) drop_unused_vertices(result);
    return result;
  }

  HostMesh input_;
  const Mending& mending_;
  const std::vector<Shell>& shells_;
  const RepairOptions& options_;
  cpu::Executor& executor_;
  RepairFacts& facts_;
  Changes& changes_;
  InputCorners corners_;
  HalfedgeMesh mesh_;
  std::vector<ShellLabel> labels_;  // These three are by triangle of the input.
  std::unordered_map<uint32_t, SheetSource> sheets_;
  std::unordered_set<uint32_t> dropped_on_purpose_;
};

}  // namespace

RepairRoundResult repair_once(HostMesh mesh, const Mending& mending, const RepairOptions& options,
                              cpu::Executor& executor, RepairFacts& facts) {
  return RepairRound(std::move(mesh), mending, options, executor, facts).run();
}

}  // namespace meshgauge
