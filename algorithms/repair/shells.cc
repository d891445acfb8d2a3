#include "algorithms/repair/shells.h"

#include <algorithm>

#include "core/geometry/hash.h"
#include "mesh/spatial/framed_mesh.h"
#include "mesh/surface/surface.h"

namespace meshgauge {
namespace {

void number_shell(const HalfedgeMesh& mesh, uint32_t first, uint32_t number, std::vector<uint32_t>& numbers) {
  numbers[first] = number;
  for (std::vector<uint32_t> reached{first}; !reached.empty();) {
    const uint32_t triangle = reached.back();
    reached.pop_back();
    for (uint32_t side = 0; side < 3; ++side) {
      const uint32_t twin = mesh.twins[corner_of(triangle, side)];
      if (twin != kNone && std::exchange(numbers[twin / 3], number) == kNone) reached.push_back(twin / 3);
    }
  }
}

// Its mean thickness, as a share of its size.
double relative_thickness(const Shell& shell) {
  return shell.area == 0 ? 0 : 2 * fabs(shell.volume) / shell.area / shell.box.diagonal();
}

struct Filling {
  double area = 0;
  bool has_any = false;
  bool is_attached = false;  // To another shell, along one of its boundary edges.
};

bool is_sheet(const Shell& shell, const Filling& filling) {
  if (filling.is_attached && filling.area > 0.75 * (shell.area - filling.area)) return true;
  if (shell.is_open && !filling.is_attached) return false;
  // A foil that was closed to begin with may be meant as it is.
  return relative_thickness(shell) < (filling.has_any || shell.is_open ? 1e-4 : 1e-7);
}

// Tells how a shell lies in the others, from a few of its points. Shells may overlap, so the majority
// decides.
class ShellContainment {
 public:
  ShellContainment(const HalfedgeMesh& mesh, const ShellList& list, cpu::Executor& executor)
      : list_(list), surface_(executor, mesh.view()), probes_(list.shells.size()) {
    const MeshBvh index = surface_.mesh_bvh(BvhDetail::kAabbsOnly);
    caster_ = {{mesh.view(), index.frame}, index.bvh};
    for (uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
      if (list.numbers[triangle] != kNone)
        enter(mesh.facet(triangle), triangle, probes_[list.numbers[triangle]]);
    }
  }

  // 1 if it lies in a shell that faces outward, -1 in one that faces inward, and 0 in none.
  int around(uint32_t shell) {
    std::array<double, 3> votes{};
    for (const auto& [time, probe] : probes_[shell]) {
      const Facet facet = caster_.surface.facet(probe);
      // From a little within the shell, so that one which only touches it doesn't count.
      const Vec3 inward = normalized(facet.scaled_normal()) * (list_.shells[shell].volume < 0 ? 1 : -1);
      int winding = 0;
      const auto count = [&](uint32_t triangle, RayCrossing crossing) {
        if (list_.numbers[triangle] != shell) winding += crossing.sign;
      };
      caster_.for_each_crossing(Ray::along(facet.center(), inward), {1e-7, kInfinity}, count, steps_);
      votes.at(1 + sign_of(winding)) += facet.area();
    }
    if (votes[0] > votes[1] + votes[2]) return -1;
    return votes[2] > votes[0] + votes[1] ? 1 : 0;
  }

  bool is_exhausted() const {
    return static_cast<double>(steps_) > limits::search_steps(list_.numbers.size());
  }

 private:
  using Probes = std::vector<std::pair<double, uint32_t>>;

  // Weighted sampling without replacement: each triangle draws a random key, divided by its area, and the
  // smallest keys are kept. A key depends only on positions, so a second run picks the same triangles.
  static void enter(const Facet& facet, uint32_t triangle, Probes& winners) {
    constexpr size_t kProbes = 15;
    if (facet.area() == 0) return;
    const uint64_t random_key = mix(hash_position(facet.a) + hash_position(facet.b) + hash_position(facet.c));
    const std::pair entry(static_cast<double>(random_key) / facet.area(), triangle);
    winners.insert(std::ranges::upper_bound(winners, entry), entry);
    if (winners.size() > kProbes) winners.pop_back();
  }

  const ShellList& list_;
  Surface<cpu::Executor> surface_;
  RayCaster caster_{};
  std::vector<Probes> probes_;
  uint64_t steps_ = 0;
};

// A piece of a torn surface may rightly be hollow toward its front, so of open shells only the largest
// counts.
bool has_a_clear_inside(const Shell& shell, double largest_area) {
  return shell.is_open ? shell.area == largest_area && relative_thickness(shell) > 0.02
                       : relative_thickness(shell) > 1e-7;
}

}  // namespace

ShellList list_shells(const HalfedgeMesh& mesh) {
  ShellList list{std::vector(mesh.triangles.size(), kNone)};
  for (uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (mesh.is_dropped(triangle)) continue;
    if (list.numbers[triangle] == kNone) {
      number_shell(mesh, triangle, static_cast<uint32_t>(list.shells.size()), list.numbers);
      list.shells.emplace_back();
    }
    Shell& shell = list.shells[list.numbers[triangle]];
    shell.box.merge(mesh.facet(triangle).bounds());
    for (uint32_t side = 0; side < 3; ++side) {
      shell.is_open = shell.is_open || mesh.twins[corner_of(triangle, side)] == kNone;
    }
  }
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (list.numbers[triangle] == kNone) continue;
    Shell& shell = list.shells[list.numbers[triangle]];
    const Facet facet = mesh.facet(triangle);
    shell.area += facet.area();
    shell.volume += facet.scaled_volume(shell.box.center()) / 6;
  }
  return list;
}

uint64_t clear_sheets(HalfedgeMesh& mesh, size_t first_fill, std::span<const uint32_t> left_over,
                      bool may_drop) {
  const ShellList list = list_shells(mesh);
  std::vector<Filling> fillings(list.shells.size());
  for (const uint32_t triangle : left_over) fillings[list.numbers[triangle]].is_attached = true;
  for (size_t triangle = first_fill; triangle < mesh.triangles.size(); ++triangle) {
    Filling& filling = fillings[list.numbers[triangle]];
    filling.has_any = true;
    filling.area += mesh.facet(triangle).area();
  }
  std::vector<bool> are_sheets;
  double lead_of_bodies = 0;
  for (size_t shell = 0; shell < fillings.size(); ++shell) {
    are_sheets.push_back(is_sheet(list.shells[shell], fillings[shell]));
    lead_of_bodies += (list.shells[shell].area - fillings[shell].area) * (are_sheets.back() ? -1 : 1);
  }
  const bool drops = may_drop && lead_of_bodies > 0;
  for (size_t triangle = drops ? 0 : first_fill; triangle < mesh.triangles.size(); ++triangle) {
    if (are_sheets[list.numbers[triangle]]) mesh.drop(triangle);
  }
  return drops ? std::ranges::count(are_sheets, true) : 0;
}

uint64_t drop_small_bodies(HalfedgeMesh& mesh, double share) {
  const ShellList list = list_shells(mesh);
  double total = 0;
  double largest = 0;
  for (const Shell& shell : list.shells) {
    total += fabs(shell.volume);
    largest = greater(largest, fabs(shell.volume));
  }
  const auto is_small = [least = lesser(share * total, largest)](const Shell& shell) {
    return fabs(shell.volume) < least;
  };
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (list.numbers[triangle] != kNone && is_small(list.shells[list.numbers[triangle]])) mesh.drop(triangle);
  }
  return std::ranges::count_if(list.shells, is_small);
}

// One that lies in no other must face outward. One that does keeps its relation to that, so a cavity stays
// one.
uint64_t orient_shells_outward(HalfedgeMesh& mesh, cpu::Executor& executor) {
  const ShellList list = list_shells(mesh);
  if (list.shells.empty()) return 0;
  const double largest = std::ranges::max(list.shells, {}, &Shell::area).area;
  const auto faces_inward = [&](const Shell& shell) {
    return shell.volume < 0 && has_a_clear_inside(shell, largest);
  };
  if (std::ranges::none_of(list.shells, faces_inward)) return 0;
  std::vector<bool> turns(list.shells.size());
  ShellContainment containment(mesh, list, executor);
  for (uint32_t shell = 0; shell < turns.size(); ++shell) {
    if (containment.is_exhausted()) return 0;
    if (!has_a_clear_inside(list.shells[shell], largest)) continue;
    const int around = containment.around(shell);
    turns[shell] = around == 0 ? faces_inward(list.shells[shell]) : around < 0;
  }
  uint64_t turned = 0;
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    if (list.numbers[triangle] == kNone || !turns[list.numbers[triangle]]) continue;
    mesh.reverse_winding(triangle);
    ++turned;
  }
  return turned;
}

}  // namespace meshgauge
