#include "repair/repair.h"

#include "mesh/weld.h"
#include "repair/as_solid.h"
#include "repair/attributes.h"
#include "repair/degenerate.h"
#include "repair/holes.h"
#include "repair/parting.h"
#include "repair/shells.h"
#include "repair/twins.h"

namespace meshgauge {
namespace {

using enum RepairStep;

class Repair {
 public:
  Repair(HostMesh mesh, const RepairOptions& options, unsigned threads)
      : mesh_(std::move(mesh)), options_(options), workers_(threads) {}

  Repaired run() {
    start_draft();
    // One step can uncover work for an earlier one, and a second run of the command must find none.
    constexpr int kMostRounds = 8;
    for (int round = 0; round < kMostRounds; ++round) {
      const Changes before = changes_;
      mend();
      if (changes_ == before) break;
      join_equal_positions();
    }
    if (draft_.triangles.empty()) {
      throw Error(ErrorCode::kEmpty,
                  "no triangle of the mesh has any area, so there is no surface to repair");
    }
    for (const auto& [triangle, lineage] : collapsed_) draft_.add_triangle(triangle, lineage);
    if (options_.takes(kUnused)) drop_unused_vertices();
    return {with_attributes(std::move(draft_), std::move(mesh_)), changes_};
  }

 private:
  void start_draft() {
    draft_.keeps_to_floats = options_.for_floats;
    for (Vec3& position : mesh_.positions) position = draft_.rounded(position);
    weld_equal_positions();
    draft_.positions = std::move(mesh_.positions);
    draft_.triangles = std::move(mesh_.triangles);
    draft_.first_blend = draft_.corner_count();
    for (uint32_t index = 0; index < draft_.triangles.size(); ++index) {
      draft_.lineages.push_back({index, {3 * index, 3 * index + 1, 3 * index + 2}});
      if (draft_.is_dropped(index)) collapsed_.emplace_back(draft_.triangles[index], draft_.lineages.back());
    }
    is_used_in_input_ = used_vertices();
    if (options_.takes(kDegenerate)) changes_[kDegenerate] = std::exchange(collapsed_, {}).size();
    if (options_.takes(kDoubled)) split_copies_alike(draft_, mesh_.continues_face);
    draft_.compact();
  }

  void weld_equal_positions() {
    const size_t before = mesh_.positions.size();
    const HostBuffer<uint32_t> numbers = weld(executor_, mesh_);
    if (numbers.empty()) return;
    changes_[kSeams] = before - mesh_.positions.size();
    std::vector<uint32_t>& of_file = mesh_.info.welded_numbers;
    for (uint32_t& number : of_file) number = numbers[number];
    if (of_file.empty()) of_file.assign(numbers.begin(), numbers.end());
  }

  // The hub of a fill may have landed on another vertex.
  void join_equal_positions() {
    HostBuffer<uint32_t> firsts;
    if (count_duplicates(executor_, draft_.positions.size(), SamePosition<PackedView>{draft_.view()},
                         &firsts) == 0)
      return;
    executor_.for_each(draft_.triangles.size(), RenumberTriangles{firsts.data(), draft_.triangles.data()});
    draft_.compact();
  }

  void mend() {
    mend_as_solid(draft_, executor_, options_, changes_);
    const std::vector<uint32_t> left_over =
        find_twins(draft_, executor_, options_.takes(kFlipped) && options_.takes(kNonmanifold));
    const size_t first_fill = draft_.triangles.size();
    std::vector<uint32_t> fills;
    if (options_.takes(kHoles)) fills = fill_holes(draft_, executor_, options_.max_hole.value_or(UINT64_MAX));
    changes_[kSheets] += clear_sheets(draft_, first_fill, left_over, options_.takes(kSheets));
    if (options_.min_body) changes_.small_bodies += drop_small_bodies(draft_, *options_.min_body);
    changes_[kHoles] +=
        std::ranges::count_if(fills, [&](uint32_t triangle) { return !draft_.is_dropped(triangle); });
    if (options_.takes(kDegenerate)) changes_[kDegenerate] += drop_flat_triangles(draft_);
    if (options_.takes(kNonmanifold)) changes_[kNonmanifold] += part_bodies(draft_, executor_);
    if (options_.takes(kFlipped)) changes_[kFlipped] += turn_shells_outward(draft_, executor_);
    draft_.compact();
  }

  std::vector<bool> used_vertices() const {
    std::vector<bool> is_used(draft_.positions.size());
    for (const auto [a, b, c] : draft_.triangles) is_used[a] = is_used[b] = is_used[c] = true;
    return is_used;
  }

  // Those that mending has freed go too, but count for the step that freed them.
  void drop_unused_vertices() {
    changes_[kUnused] = std::ranges::count(is_used_in_input_, false);
    const std::vector<bool> is_used = used_vertices();
    std::vector<uint32_t> numbers(is_used.size());
    uint32_t kept = 0;
    for (size_t vertex = 0; vertex < is_used.size(); ++vertex) {
      if (!is_used[vertex]) continue;
      draft_.positions[kept] = draft_.positions[vertex];
      numbers[vertex] = kept++;
    }
    draft_.positions.resize(kept);
    executor_.for_each(draft_.triangles.size(), RenumberTriangles{numbers.data(), draft_.triangles.data()});
    mesh_.info.welded_numbers.clear();
  }

  HostMesh mesh_;
  const RepairOptions& options_;
  Workers workers_;
  cpu::Executor executor_{workers_};
  Draft draft_;
  Changes changes_;
  std::vector<std::pair<Triangle, Lineage>> collapsed_;  // In the input, and to be kept.
  std::vector<bool> is_used_in_input_;
};

}  // namespace

Repaired repair(HostMesh mesh, const RepairOptions& options, unsigned threads) {
  return Repair(std::move(mesh), options, threads).run();
}

}  // namespace meshgauge
