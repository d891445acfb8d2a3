#include "algorithms/repair/repair.h"

#include "algorithms/repair/cracks.h"
#include "algorithms/repair/degenerate.h"
#include "algorithms/repair/holes.h"
#include "algorithms/repair/parts.h"
#include "algorithms/repair/shells.h"
#include "algorithms/repair/solid_cleanup.h"
#include "algorithms/repair/split_nonmanifold.h"
#include "algorithms/repair/twins.h"
#include "mesh/bounds.h"
#include "mesh/remap.h"
#include "mesh/used_vertices.h"
#include "mesh/weld.h"

namespace meshgauge {
namespace {

using enum RepairStep;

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

class Repair {
 public:
  Repair(HostMesh mesh, const RepairOptions& options, unsigned threads)
      : mesh_(std::move(mesh)), options_(options), workers_(threads) {}

  Repaired run() {
    start_working_mesh();
    // One step can uncover work for an earlier one, and a second run of the command must find none.
    constexpr int kMaxRounds = 8;
    for (int round = 0; round < kMaxRounds; ++round) {
      const Changes before = changes_;
      run_round(round == 0);
      if (changes_ == before) break;
      join_equal_positions();  // The hub of a fill may have landed on another vertex.
      working_.compact();
    }
    if (working_.triangles.empty()) {
      throw Error(ErrorCode::kEmpty,
                  "no triangle of the mesh has any area, so there is no surface to repair");
    }
    for (const auto& [triangle, provenance] : collapsed_) working_.add_triangle(triangle, provenance);
    if (options_.takes(kUnused)) drop_unused_vertices();
    const double displacement = working_.max_displacement;
    return {with_attributes(std::move(working_), std::move(mesh_)), changes_, widest_gap_, displacement};
  }

 private:
  void start_working_mesh() {
    if (!options_.for_welding) parts_ = number_closed_parts(mesh_);
    working_ = HalfedgeMesh::take_from(mesh_);
    working_.keeps_to_floats = options_.for_floats;
    for (Vec3& position : working_.positions) position = working_.rounded(position);
    const std::vector<uint8_t> is_used = used_vertices();
    if (options_.takes(kUnused)) changes_[kUnused] = std::ranges::count(is_used, 0);
    // A polygon on other vertices at the same places may also be where two bodies touch.
    if (options_.takes(kDoubled)) split_copies_alike(working_, mesh_.continues_face, false);
    join_equal_positions();
    if (options_.takes(kDoubled)) split_copies_alike(working_, mesh_.continues_face, true);
    changes_[kSeams] =
        greater<ptrdiff_t>(0, std::ranges::count(is_used, 1) - std::ranges::count(used_vertices(), 1));
    const Box box =
        executor_.reduce(working_.triangles.size(), BoundFacets<PackedView>{working_.view()}).of_surface();
    widest_gap_ = gap_ = options_.gap.value_or(SolidOptions().gap).given(box.diagonal());

    for (uint32_t index = 0; index < working_.triangles.size(); ++index) {
      if (working_.is_dropped(index))
        collapsed_.emplace_back(working_.triangles[index], working_.provenances[index]);
    }
    if (options_.takes(kDegenerate)) changes_[kDegenerate] = std::exchange(collapsed_, {}).size();
    working_.compact();
  }

  void join_equal_positions() {
    HostBuffer<uint32_t> firsts;
    count_duplicates(executor_, working_.positions.size(), SamePlaceInPart{working_.view(), parts_}, &firsts);
    executor_.for_each(working_.triangles.size(),
                       RenumberTriangles{firsts.data(), working_.triangles.data()});
  }

  // Returns what find_twins() does.
  std::vector<uint32_t> join(double gap) {
    apply_solid_cleanup(working_, executor_, options_, gap, changes_);
    return find_twins(working_, executor_, options_.takes(kFlipped) && options_.takes(kNonmanifold));
  }

  // The narrowest cracks may be the most, and hide wider ones.
  void close_cracks(std::vector<uint32_t>& left_over) {
    constexpr int kMaxTries = 4;
    for (int tries = 0; tries < kMaxTries; ++tries) {
      const double gap = gap_for_cracks(working_, executor_);
      if (gap <= widest_gap_) return;
      left_over = join(widest_gap_ = gap);
    }
  }

  void run_round(bool is_first_round) {
    std::vector<uint32_t> left_over = join(gap_);
    if (is_first_round && options_.takes(kSeams) && !options_.gap) close_cracks(left_over);
    const size_t first_fill = working_.triangles.size();
    std::vector<uint32_t> fills;
    if (options_.takes(kHoles))
      fills = fill_holes(working_, executor_, options_.max_hole.value_or(UINT64_MAX));
    changes_[kSheets] += clear_sheets(working_, first_fill, left_over, options_.takes(kSheets));
    if (options_.min_body) changes_.small_bodies += drop_small_bodies(working_, *options_.min_body);
    changes_[kHoles] +=
        std::ranges::count_if(fills, [&](uint32_t triangle) { return !working_.is_dropped(triangle); });
    if (options_.takes(kDegenerate)) changes_[kDegenerate] += drop_zero_area_triangles(working_);
    if (options_.takes(kNonmanifold)) changes_[kNonmanifold] += split_nonmanifold(working_, executor_);
    if (options_.takes(kFlipped)) changes_[kFlipped] += orient_shells_outward(working_, executor_);
    working_.compact();
  }

  std::vector<uint8_t> used_vertices() const {
    return mark_used(working_.triangles, working_.positions.size());
  }

  // Vertices that a repair step left unused go too, but are counted under that step.
  void drop_unused_vertices() {
    const std::vector<uint8_t> is_used = used_vertices();
    std::vector<uint32_t> numbers(is_used.size());
    uint32_t kept = 0;
    for (size_t vertex = 0; vertex < is_used.size(); ++vertex) {
      if (is_used[vertex] == 0) continue;
      working_.positions[kept] = working_.positions[vertex];
      numbers[vertex] = kept++;
    }
    working_.positions.resize(kept);
    executor_.for_each(working_.triangles.size(),
                       RenumberTriangles{numbers.data(), working_.triangles.data()});
    mesh_.info.welded_numbers.clear();
  }

  HostMesh mesh_;
  const RepairOptions& options_;
  Workers workers_;
  cpu::Executor executor_{workers_};
  HalfedgeMesh working_;
  Changes changes_;
  std::vector<std::pair<Triangle, FaceProvenance>> collapsed_;  // In the input, and to be kept.
  std::vector<uint32_t> parts_;                                 // By vertex. Empty if they must be welded.
  double gap_ = 0;
  double widest_gap_ = 0;
};

}  // namespace

Repaired repair(HostMesh mesh, const RepairOptions& options, unsigned threads) {
  return Repair(std::move(mesh), options, threads).run();
}

}  // namespace meshgauge
