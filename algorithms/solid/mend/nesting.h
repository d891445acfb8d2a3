// How shells and sheets lie in the bodies, by rays from their triangles.
#pragma once

#include <functional>

#include "algorithms/solid/intersections.h"
#include "algorithms/solid/mend/shell.h"

namespace meshgauge {

// The bodies' winding number about a few points of a triangle.
struct Surroundings {
  int least = INT32_MAX;  // Just beyond those points.
  int most = INT32_MIN;
  bool is_buried = true;        // It isn't 0 on either side of any.
  bool grazes = false;          // Another body passes within rounding of one.
  float clearance = HUGE_VALF;  // To the nearest back face, from the first.
};

struct NestingProbe {
  uint32_t triangle;
  uint32_t shell;   // Its own, which doesn't count.
  float direction;  // Along the triangle's normal, or against it.
};

struct ProbeSurroundings {
  using Total = Steps;
  static constexpr const char* kName = "nesting";
  static constexpr double kNear = 1e-7;
  RayCaster caster;
  const uint32_t* shells;  // By triangle.
  const int8_t* signs;     // By shell: 1, -1 if it will be flipped, or 0 if it doesn't count.
  PackedView probed;
  const NestingProbe* probes;
  int points;  // Up to four: its middle, and then near each corner.
  bool stops_if_unburied;
  Surroundings* found = nullptr;

  MG_HD void look_from(Vec3 point, Vec3 direction, uint32_t own, Surroundings& result,
                       uint64_t& steps) const {
    int beyond = 0;
    int near = 0;
    const auto count = [&](uint32_t triangle, RayCrossing crossing) {
      if (crossing.sign > 0 && crossing.depth > kNear && result.least == INT32_MAX)
        result.clearance = lesser(result.clearance, static_cast<float>(crossing.depth));
      const uint32_t shell = shells[triangle];
      if (shell == own || shell == kNone || signs[shell] == 0) return;
      (crossing.depth > kNear ? beyond : near) += crossing.sign * signs[shell];
      result.grazes = result.grazes || crossing.depth <= kNear;
    };
    caster.for_each_crossing(Ray::along(point, direction), {-kNear, kInfinity}, count, steps);
    result.least = lesser(result.least, beyond);
    result.most = greater(result.most, beyond);
    result.is_buried = result.is_buried && beyond != 0 && beyond + near != 0;
  }

  MG_HD void operator()(size_t number, Steps& total) const {
    constexpr double kInset = 0.01;
    const NestingProbe probe = probes[number];
    const Facet facet = caster.surface.frame.local(facet_of(probed, probe.triangle));
    const Vec3 middle = facet.at(generic_barycentrics());
    Surroundings result;
    for (int point = 0; point < points && facet.has_area() && (result.is_buried || !stops_if_unburied);
         ++point) {
      const Vec3 corner = point == 0 ? middle : facet.corner(point - 1);
      look_from(corner + (middle - corner) * kInset, facet.normal() * probe.direction, probe.shell, result,
                total.steps);
    }
    if (found != nullptr) found[number] = result;
  }
};

// Lists the triangles of the chosen shells as probes, each in the direction that its shell has.
struct ListNestingProbes {
  using Total = Count;
  static constexpr const char* kName = "list_nesting_probes";
  PackedView mesh;
  const uint32_t* shells;    // Null for triangles that belong to none, which are then all chosen.
  const int8_t* directions;  // By shell, and 0 for one that isn't chosen.
  const uint32_t* marks;     // If given, only triangles that have one.
  NestingProbe* probes = nullptr;

  MG_HD int direction_of(size_t triangle) const {
    if (mesh.triangle(triangle).collapsed() || (marks != nullptr && marks[triangle] == 0)) return 0;
    return shells == nullptr ? -1 : directions[shells[triangle]];
  }
  MG_HD void operator()(size_t triangle, Count& count) const {
    count.value += direction_of(triangle) != 0 ? 1 : 0;
  }
  MG_HD void emit(size_t triangle, Count before) const {
    if (direction_of(triangle) == 0) return;
    probes[before.value] = {static_cast<uint32_t>(triangle), shells == nullptr ? kNone : shells[triangle],
                            static_cast<float>(direction_of(triangle))};
  }
};

struct ProbedTriangles {
  std::vector<NestingProbe> probes;
  std::vector<Surroundings> found;  // Blank past the limit on work.
};

template <class Executor>
class Nesting {
 public:
  using FindIntersections = std::function<const Intersections<Executor>&()>;

  // `shell_numbers` is by triangle of the surface, which has its fills.
  Nesting(Surface<Executor>& surface, const UnitFrame& frame, const uint32_t* shell_numbers,
          std::span<Shell> shells)
      : surface_(surface),
        executor_(surface.executor()),
        frame_(frame),
        shell_numbers_(shell_numbers),
        shells_(shells) {}

  // A body that lies in no other must face outward. One that lies wholly in another keeps its relation to
  // that, so a cavity stays one. `intersections` are those of the first triangles, and `with_fills` those of
  // all. That one is empty if there are no fills.
  void orient_bodies(const FindIntersections& intersections, const FindIntersections& with_fills) {
    const auto is_body = [](const Shell& shell) { return shell.role == ShellRole::kBody; };
    const ptrdiff_t bodies = std::ranges::count_if(shells_, is_body);
    const ptrdiff_t two_sided = std::ranges::count_if(
        shells_, [&](const Shell& shell) { return is_body(shell) && shell.is_two_sided(); });
    if (two_sided > 0 && two_sided < bodies) drop_filled_cavities(intersections);
    if (bodies > 1) {
      find_containers(true);
      confirm_containers(intersections, is_cavity, true);
      if (with_fills) confirm_cavities_at_fills(with_fills);
    }
    set_apart_twin_sides();
    bool flips_any = false;
    for (Shell& shell : shells_) {
      shell.is_inside_out = is_body(shell) && (shell.around == 0 ? shell.volume < 0 : shell.around < 0);
      flips_any = flips_any || shell.is_inside_out;
    }
    if (bodies > 1 && flips_any) find_containers(true);
  }

  // For each triangle that `list` chooses, with rays out of its back.
  ProbedTriangles probe_sheets(const ListNestingProbes& list) {
    const auto probes = listed(list);
    return {download_vector(executor_, probes), probe(list.mesh, probes, 4, true, true)};
  }

  bool has_reached_work_limit() const { return has_reached_work_limit_; }

 private:
  static bool is_cavity(const Shell& shell) { return shell.around * shell.volume < 0; }
  static float inward_of(const Shell& shell) { return shell.volume < 0 ? 1 : -1; }

  BufferOf<Executor, NestingProbe> listed(ListNestingProbes list) {
    const auto scan = executor_.scan(list.mesh.triangle_count, list);
    auto probes = executor_.template allocate<NestingProbe>(scan.total.value);
    list.probes = probes.data();
    if (!probes.empty()) executor_.emit(scan, list);
    return probes;
  }

  std::vector<Surroundings> probe(const PackedView& mesh, const BufferOf<Executor, NestingProbe>& probes,
                                  int points, bool stops_if_unburied, bool counts_two_sided) {
    if (probes.empty()) return {};
    std::vector<int8_t> signs;
    for (const Shell& shell : shells_) {
      const bool counts = shell.role == ShellRole::kBody && (counts_two_sided || !shell.is_two_sided());
      signs.push_back(static_cast<int8_t>((counts ? 1 : 0) * (shell.is_inside_out ? -1 : 1)));
    }
    const auto uploaded = executor_.template upload<int8_t>(signs);
    const RayCaster caster{{surface_.view(), frame_}, surface_.mesh_bvh(frame_, BvhDetail::kAabbsOnly).bvh};
    ProbeSurroundings kernel{caster,        shell_numbers_, uploaded.data(),  mesh,
                             probes.data(), points,         stops_if_unburied};
    if (would_exceed(executor_, probes.size(), kernel,
                     limits::search_steps(surface_.view().triangle_count))) {
      has_reached_work_limit_ = true;
      return std::vector(probes.size(), Surroundings{0, 0, false, true});
    }
    auto found = executor_.template allocate<Surroundings>(probes.size());
    kernel.found = found.data();
    executor_.for_each(probes.size(), IgnoreTotal<ProbeSurroundings>{kernel});
    return download_vector(executor_, found);
  }

  // From a little within each body, so that one which only touches it doesn't count.
  void find_containers(bool counts_two_sided) {
    std::vector<NestingProbe> probes;
    for (uint32_t number = 0; number < shells_.size(); ++number) {
      if (shells_[number].role == ShellRole::kBody)
        probes.push_back({shells_[number].largest, number, inward_of(shells_[number])});
    }
    const auto found =
        probe(surface_.view(), executor_.template upload<NestingProbe>(probes), 1, false, counts_two_sided);
    for (size_t place = 0; place < probes.size(); ++place) {
      shells_[probes[place].shell].around = found[place].least;
      shells_[probes[place].shell].grazes_another = found[place].grazes;
    }
  }

  // A shell that sticks out of its container isn't in it. It could leave only through triangles that
  // intersect.
  void confirm_containers(const FindIntersections& intersections, bool (*is_doubted)(const Shell&),
                          bool counts_two_sided) {
    std::vector<int8_t> directions;
    for (const Shell& shell : shells_) {
      directions.push_back(
          static_cast<int8_t>(shell.role == ShellRole::kBody && is_doubted(shell) ? inward_of(shell) : 0));
    }
    if (std::ranges::count(directions, 0) == std::ssize(directions) || intersections().are_ruled_out())
      return;
    const auto uploaded = executor_.template upload<int8_t>(directions);
    const auto& marks = intersections().is_intersecting;
    PackedView marked = surface_.view();
    marked.triangle_count = marks.size();
    const auto probes = listed({marked, shell_numbers_, uploaded.data(), marks.data()});
    const std::vector<NestingProbe> asked = download_vector(executor_, probes);
    const std::vector<Surroundings> found = probe(marked, probes, 4, false, counts_two_sided);
    for (size_t place = 0; place < asked.size(); ++place) {
      Shell& shell = shells_[asked[place].shell];
      if (shell.around > 0 ? found[place].least <= 0 : found[place].most >= 0) shell.around = 0;
    }
  }

  // Once the fills are written they are triangles like any other, so the repaired mesh would be judged so.
  void confirm_cavities_at_fills(const FindIntersections& with_fills) {
    for (Shell& shell : shells_) shell.is_doubtful_cavity = is_cavity(shell);
    confirm_containers(with_fills, is_cavity, true);
    for (Shell& shell : shells_) shell.is_doubtful_cavity = shell.is_doubtful_cavity && !is_cavity(shell);
  }

  // The two sides of an open surface enclose the same once both are filled. Neither is the other's cavity.
  void set_apart_twin_sides() {
    std::vector<Shell*> open;
    for (Shell& shell : shells_) {
      if (shell.role == ShellRole::kBody && shell.is_open) open.push_back(&shell);
    }
    std::ranges::stable_sort(open, {}, [](const Shell* shell) { return fabs(shell->volume); });
    for (size_t place = 1; place < open.size(); ++place) {
      Shell& one = *open[place - 1];
      Shell& other = *open[place];
      if (fabs(one.volume + other.volume) < 1e-3 * fabs(one.volume) &&
          length(one.box.center() - other.box.center()) < 1e-3 * one.box.diagonal()) {
        one.around = other.around = 0;
      }
    }
  }

  // A cavity and the body that fills it are copies that face both ways.
  void drop_filled_cavities(const FindIntersections& intersections) {
    find_containers(false);
    const auto is_enclosed = [](const Shell& shell) { return shell.is_two_sided() && shell.around != 0; };
    confirm_containers(intersections, is_enclosed, false);
    for (Shell& shell : shells_) {
      if (shell.role == ShellRole::kBody && is_enclosed(shell)) shell.role = ShellRole::kSpare;
    }
  }

  Surface<Executor>& surface_;
  Executor& executor_;
  UnitFrame frame_;
  const uint32_t* shell_numbers_;
  std::span<Shell> shells_;
  bool has_reached_work_limit_ = false;
};

}  // namespace meshgauge
