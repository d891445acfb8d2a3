#include "algorithms/solid/mend/shell_plan.h"

#include <algorithm>
#include <numeric>

#include "algorithms/solid/mend/twins.h"
#include "algorithms/solid/mend/uncross_fills.h"
#include "core/exec/disjoint_sets.h"

namespace meshgauge {
namespace {

// Shares of a shell's area. Fills that cover less of visible front faces do no harm, and a shell that shows
// its back to the outside may have this much more of holes and still be a body that is inside out.
constexpr double kHarmlessShare = 0.003;
constexpr double kInsideOutHoleShare = 0.05;

// Shells that are closed together, with the holes that join them. One shell's number stands for them all.
struct Candidate {
  Shell shell;  // With the volume of its fills.
  std::vector<uint32_t> members;
  std::vector<FilledHole> holes;
  std::vector<FillSight> sights;  // By hole. Empty if there was no need to look.
  double walled = 0;              // The share of its back that faces the backs of shells that are no bodies.

  double fill_area() const {
    return std::accumulate(holes.begin(), holes.end(), 0.0,
                           [](double sum, const FilledHole& hole) { return sum + hole.area; });
  }

  bool is_flat() const { return shell.relative_thickness() < 1e-4; }

  // Such a shell has about the shape of its fill. If its rim is planar, it more likely lacks a flat side, as
  // a floor tile does.
  bool faces_one_way() const {
    const bool has_planar_rim = std::ranges::all_of(holes, &FilledHole::is_planar);
    return length(shell.vector_area) > (has_planar_rim ? 0.98 : 0.6) * shell.area;
  }

  bool may_be_a_body() const { return !is_flat() && !faces_one_way(); }

  // The front faces that its fills would hide, apart from what is seen through true holes.
  double covered_area() const {
    double covered = 0;
    for (const FillSight& sight : sights)
      covered += sight.hides_backs <= sight.hides_fronts ? sight.hides_fronts : 0;
    return covered;
  }

  // Through all its holes together.
  bool shows_mostly_backs() const {
    double surplus = 0;
    for (const FillSight& sight : sights) surplus += sight.hides_backs - sight.hides_fronts;
    return surplus > 0;
  }
};

std::vector<uint32_t> own_sets(size_t count) {
  std::vector<uint32_t> parents(count);
  std::iota(parents.begin(), parents.end(), 0);
  return parents;
}

class ShellPlanner {
 public:
  ShellPlanner(std::span<const SurfaceTotal> patches, Excerpt& irregular, const SurfaceSearches& searches)
      : patches_(patches),
        excerpt_(irregular),
        searches_(searches),
        parents_(own_sets(patches.size())),
        filler_(irregular.mesh) {
    for (const SurfaceTotal& patch : patches) whole_.merge(patch);
  }

  ShellPlan run() {
    const std::vector<uint32_t> open = join_patches();
    std::vector<Candidate> candidates = candidates_along(open, shells_joined_at_vertices(open));
    try_shells_singly(candidates);
    try_loops_singly(candidates);
    for (Candidate* candidate : avoid_crossings(candidates)) candidate->shell.role = ShellRole::kSheet;
    choose_walls(candidates);
    if (close_walls(candidates)) avoid_crossings(candidates);
    return finish(candidates);
  }

 private:
  DisjointSets sets() { return {parents_.data()}; }

  // Into shells. Returns the half-edges that stay open.
  std::vector<uint32_t> join_patches() {
    HalfedgeMesh& mesh = excerpt_.mesh;
    std::vector<uint32_t> open;
    excerpt_.for_each_edge(excerpt_.marked_corners, [&](std::span<const uint32_t> corners) {
      if (corners.size() > 2) join_at_crowded_edge(corners);
      std::ranges::copy_if(corners, std::back_inserter(open),
                           [&](uint32_t corner) { return mesh.twins[corner] == kNone; });
    });
    totals_.resize(patches_.size());
    for (uint32_t patch = 0; patch < patches_.size(); ++patch)
      totals_[sets().find(patch)].merge(patches_[patch]);
    for (const uint32_t patch : excerpt_.patches) shells_.push_back(sets().find(patch));
    return open;
  }

  // Where holes touch, the pieces between them hang together only by vertices. This gives each triangle one
  // number for all the shells that continue each other smoothly in that way.
  std::vector<uint32_t> shells_joined_at_vertices(std::span<const uint32_t> open) const {
    const HalfedgeMesh& mesh = excerpt_.mesh;
    std::vector<uint32_t> parents = own_sets(totals_.size());
    const DisjointSets joined{parents.data()};
    std::vector<uint32_t> last_at(mesh.positions.size(), kNone);
    for (const uint32_t corner : open) {
      const uint32_t other = std::exchange(last_at[mesh.from(corner)], corner / 3);
      if (other != kNone && dot(mesh.facet(other).normal(), mesh.facet(corner / 3).normal()) > 0.5)
        joined.join(shells_[other], shells_[corner / 3]);
    }
    std::vector<uint32_t> numbers = shells_;
    for (uint32_t& number : numbers) number = joined.find(number);
    return numbers;
  }

  // No loop leaves the triangles that have the same one of `numbers`.
  std::vector<Candidate> candidates_along(std::span<const uint32_t> open, std::span<const uint32_t> numbers) {
    std::vector<Candidate> candidates = candidates_from(
        group_boundary_loops(excerpt_.mesh, trace_boundary_loops(excerpt_.mesh, open, numbers)));
    choose_bodies(candidates);
    return candidates;
  }

  void join_at_crowded_edge(std::span<const uint32_t> corners) {
    std::vector<RadialFace> faces;
    for (const uint32_t corner : corners) {
      const uint32_t patch = excerpt_.patches[corner / 3];
      faces.push_back({corner, patch, patches_[patch].area});
    }
    join_within_groups(excerpt_.mesh, faces);
    join_across_groups(excerpt_.mesh, faces);
    for (const RadialFace& face : faces) {
      if (const uint32_t twin = excerpt_.mesh.twins[face.corner]; twin != kNone)
        sets().join(face.group, excerpt_.patches[twin / 3]);
    }
  }

  std::vector<Candidate> candidates_from(std::vector<Hole> holes) {
    std::vector<uint32_t> parents = own_sets(totals_.size());
    const DisjointSets joined{parents.data()};
    const auto for_each_shell_of = [&](const Hole& hole, const auto& visit) {
      for (const BoundaryLoop& loop : hole) {
        for (const uint32_t corner : loop.half_edges) visit(shells_[corner / 3]);
      }
    };
    const auto first_shell_of = [&](const Hole& hole) { return shells_[hole[0].half_edges[0] / 3]; };
    for (const Hole& hole : holes)
      for_each_shell_of(hole, [&](uint32_t shell) { joined.join(first_shell_of(hole), shell); });
    std::vector<Candidate> candidates;
    std::vector<uint32_t> numbers(totals_.size(), kNone);
    std::vector<bool> is_member(totals_.size());
    for (Hole& hole : holes) {
      uint32_t& number = numbers[joined.find(first_shell_of(hole))];
      if (number == kNone) number = static_cast<uint32_t>(candidates.size());
      Candidate& candidate = number < candidates.size() ? candidates[number] : candidates.emplace_back();
      for_each_shell_of(hole, [&](uint32_t shell) {
        if (is_member[shell]) return;
        is_member[shell] = true;
        candidate.members.push_back(shell);
        candidate.shell.merge(totals_[shell]);
      });
      for (FilledHole& filled : filler_.fill(std::move(hole))) {
        candidate.shell.volume += filled.volume;
        candidate.holes.push_back(std::move(filled));
      }
    }
    return candidates;
  }

  double area_in_sight() const {
    const Vec3 size = whole_.box.size();
    return lesser(whole_.area, 2 * (size.x * size.y + size.y * size.z + size.z * size.x));
  }

  // Where much of the surface is hidden, the rest counts for more.
  double harmless_area(const Candidate& candidate) const {
    return kHarmlessShare * candidate.shell.area * area_in_sight() / whole_.area;
  }

  void look_through_fills(std::span<Candidate> candidates) const {
    std::vector<const FilledHole*> holes;
    std::vector<int> outward;
    std::vector<Candidate*> owners;
    for (Candidate& candidate : candidates) {
      if (!candidate.may_be_a_body() || candidate.fill_area() <= harmless_area(candidate)) continue;
      for (const FilledHole& hole : candidate.holes) {
        holes.push_back(&hole);
        outward.push_back(candidate.shell.volume < 0 ? -1 : 1);
        owners.push_back(&candidate);
      }
    }
    if (holes.empty()) return;
    const auto sights =
        look_through_holes(excerpt_.mesh, holes, outward, whole_.area, whole_.box.diagonal(), searches_);
    for (size_t number = 0; number < holes.size(); ++number) owners[number]->sights.push_back(sights[number]);
  }

  std::vector<BackSight> look_behind_each(std::span<Candidate* const> chosen,
                                          std::span<const uint8_t> is_opaque = {}) const {
    std::vector<const Shell*> shells;
    for (const Candidate* candidate : chosen) shells.push_back(&candidate->shell);
    return shells.empty() ? std::vector<BackSight>() : look_behind(shells, is_opaque, searches_);
  }

  void choose_bodies(std::span<Candidate> candidates) const {
    look_through_fills(candidates);
    std::vector<Candidate*> inward;
    for (Candidate& candidate : candidates) {
      const bool is_harmless = candidate.covered_area() <= harmless_area(candidate);
      const bool may_be_a_body = candidate.may_be_a_body();
      candidate.shell.role = may_be_a_body && is_harmless ? ShellRole::kBody : ShellRole::kSheet;
      if (may_be_a_body && !is_harmless && candidate.shell.volume < 0 &&
          candidate.fill_area() < kInsideOutHoleShare * candidate.shell.area) {
        inward.push_back(&candidate);
      }
    }
    std::vector<double> exposed(inward.size());
    for (const auto& [number, share, hit] : look_behind_each(inward)) {
      exposed[number] += hit.escapes() ? share : 0;
      if (exposed[number] > 0.5) inward[number]->shell.role = ShellRole::kBody;
    }
  }

  // Shells may have met at a vertex by chance.
  void try_shells_singly(std::vector<Candidate>& candidates) {
    std::vector<uint32_t> open;
    std::erase_if(candidates, [&](const Candidate& candidate) {
      if (candidate.shell.role == ShellRole::kBody || candidate.members.size() == 1) return false;
      for (const FilledHole& hole : candidate.holes) {
        for (const BoundaryLoop& loop : hole.loops)
          open.insert(open.end(), loop.half_edges.begin(), loop.half_edges.end());
      }
      return true;
    });
    if (!open.empty()) std::ranges::move(candidates_along(open, shells_), std::back_inserter(candidates));
  }

  // Loops may have been taken for one hole by chance.
  void try_loops_singly(std::vector<Candidate>& candidates) {
    std::vector<Hole> singles;
    std::erase_if(candidates, [&](Candidate& candidate) {
      const auto has_islands = [](const FilledHole& hole) { return hole.loops.size() > 1; };
      if (candidate.shell.role == ShellRole::kBody || std::ranges::none_of(candidate.holes, has_islands))
        return false;
      for (const FilledHole& hole : candidate.holes) {
        for (const BoundaryLoop& loop : hole.loops) singles.push_back({loop});
      }
      return true;
    });
    if (singles.empty()) return;
    std::vector<Candidate> more = candidates_from(std::move(singles));
    choose_bodies(more);
    std::ranges::move(more, std::back_inserter(candidates));
  }

  // A surface that didn't pass through itself must not do so because of a fill. Returns the bodies in which a
  // large one still does, as across a lampshade around its pole.
  std::vector<Candidate*> avoid_crossings(std::span<Candidate> candidates) const {
    std::vector<FilledHole*> holes;
    std::vector<Candidate*> owners;
    for (Candidate& candidate : candidates) {
      if (candidate.shell.role != ShellRole::kBody) continue;
      for (FilledHole& hole : candidate.holes) {
        holes.push_back(&hole);
        owners.push_back(&candidate);
        candidate.shell.volume -= hole.volume;
      }
    }
    const std::vector<uint32_t> marks = uncross_fills(holes, excerpt_, filler_, searches_);
    std::vector<Candidate*> crossing;
    for (size_t number = 0; number < holes.size(); ++number) {
      Shell& shell = owners[number]->shell;
      shell.volume += holes[number]->volume;
      if ((marks[number] & kCrossesAnother) != 0 && holes[number]->area > 0.005 * shell.area)
        crossing.push_back(owners[number]);
    }
    return crossing;
  }

  // Pieces that leave wide cracks between them, or overlap, enclose a solid if their backs face each other.
  void choose_walls(std::span<Candidate> candidates) {
    std::vector<Candidate*> sheets;
    std::vector<bool> is_sheet(totals_.size());
    for (Candidate& candidate : candidates) {
      if (candidate.shell.role != ShellRole::kSheet) continue;
      sheets.push_back(&candidate);
      for (const uint32_t member : candidate.members) is_sheet[member] = true;
    }
    if (sheets.empty() || (sheets.size() == 1 && sheets[0]->is_flat())) return;
    // Bodies may lie between the walls, or stick through them.
    std::vector<uint8_t> is_opaque(patches_.size());
    for (uint32_t patch = 0; patch < patches_.size(); ++patch)
      is_opaque[patch] = is_sheet[sets().find(patch)] ? 1 : 0;
    for (const auto& [number, share, hit] : look_behind_each(sheets, is_opaque)) {
      // Both sides of a two-sided wall are fronts.
      if (hit.is_back() || (hit.is_front && sheets[number]->shell.is_two_sided()))
        sheets[number]->walled += share;
    }
    double sheet_area = 0;
    double walled_area = 0;
    for (const Candidate* sheet : sheets) {
      sheet_area += sheet->shell.area;
      walled_area += sheet->walled > kWalledShare ? sheet->shell.area : 0;
    }
    // A few rays may meet another leaf by chance. Bodies that are hidden within the walls don't make that
    // likelier.
    if (walled_area < 0.1 * greater(sheet_area, area_in_sight())) return;
    for (Candidate* sheet : sheets) {
      if (sheet->walled > kWalledShare) sheet->shell.role = ShellRole::kWall;
    }
  }

  // A repair would leave a wall's solid hollow, which is worse than a fill that crosses something or covers a
  // little more. Returns whether any became a body.
  bool close_walls(std::span<Candidate> candidates) const {
    double allowance = kCoveredShareForWalls * area_in_sight();
    bool closes_any = false;
    for (Candidate& candidate : candidates) {
      if (candidate.shell.role == ShellRole::kBody || !candidate.may_be_a_body()) continue;
      const bool is_damaged_body = candidate.walled > 0.55 && candidate.shows_mostly_backs();
      if (!is_damaged_body) {
        if (candidate.shell.role != ShellRole::kWall || candidate.covered_area() > allowance) continue;
        allowance -= candidate.covered_area();
      }
      candidate.shell.role = ShellRole::kBody;
      closes_any = true;
    }
    return closes_any;
  }

  Fill fill_of(const FilledHole& hole, uint32_t shell, const FillSight& sight) {
    Fill fill{shell};
    double rim = 0;
    for (const BoundaryLoop& loop : hole.loops) {
      fill.edges += loop.vertices.size();
      rim += loop.length;
      for (const uint32_t corner : loop.half_edges)
        corner_at_[excerpt_.mesh.from(corner)] = excerpt_.whole_corner(corner);
    }
    for (const Triangle own : hole.triangles) {
      fill.triangles.push_back(excerpt_.whole_vertices(own));
      fill.corners_beside.push_back({corner_at_[own.a], corner_at_[own.b], corner_at_[own.c]});
    }
    // For a round hole, the volume in which the open surface's winding number is between 1/4 and 3/4.
    if (rim > 0) fill.doubtful_volume = 1.4 * greater(hole.area - sight.buried, 0.0) * hole.area / rim;
    return fill;
  }

  ShellPlan finish(std::span<Candidate> candidates) {
    ShellPlan plan{std::vector(patches_.size(), kNone)};
    corner_at_.resize(excerpt_.vertices.size());
    std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) { return candidate.shell.role; });
    for (Candidate& candidate : candidates) {
      const auto number = static_cast<uint32_t>(plan.shells.size());
      candidate.shell.is_open = true;
      plan.shells.push_back(candidate.shell);
      for (const uint32_t member : candidate.members) plan.shell_of_patch[member] = number;
      if (candidate.shell.role == ShellRole::kSheet) continue;
      candidate.sights.resize(candidate.holes.size());
      for (size_t place = 0; place < candidate.holes.size(); ++place) {
        const FilledHole& hole = candidate.holes[place];
        plan.fills.push_back(fill_of(hole, number, candidate.sights[place]));
        plan.holes.area += hole.area;
        for (const BoundaryLoop& loop : hole.loops)
          plan.holes.loops.merge({1, loop.box.diagonal(), loop.box.center()});
      }
    }
    for (uint32_t patch = 0; patch < patches_.size(); ++patch) {
      uint32_t& of_first = plan.shell_of_patch[sets().find(patch)];
      if (of_first == kNone) {
        of_first = static_cast<uint32_t>(plan.shells.size());
        Shell& shell = plan.shells.emplace_back(Shell{totals_[patch]});
        // The two sides of a sheet that are triangulated quite differently. A foil has more volume than that.
        if (shell.relative_thickness() < 1e-7) shell.role = ShellRole::kSheet;
      }
      plan.shell_of_patch[patch] = of_first;
    }
    return plan;
  }

  static constexpr double kWalledShare = 0.7;
  static constexpr double kCoveredShareForWalls = 0.01;

  std::span<const SurfaceTotal> patches_;
  Excerpt& excerpt_;
  const SurfaceSearches& searches_;
  std::vector<uint32_t> parents_;     // Of the patches. A shell goes by the number of its first.
  std::vector<SurfaceTotal> totals_;  // By that.
  std::vector<uint32_t> shells_;      // By triangle of the excerpt.
  SurfaceTotal whole_;
  HoleFiller filler_;
  std::vector<uint32_t> corner_at_;  // By vertex of the excerpt.
};

}  // namespace

ShellPlan plan_shells(std::span<const SurfaceTotal> patches, Excerpt& irregular,
                      const SurfaceSearches& searches) {
  return ShellPlanner(patches, irregular, searches).run();
}

}  // namespace meshgauge
