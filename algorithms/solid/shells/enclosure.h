// What the shells of a watertight, oriented surface enclose together.
//
// Shells whose boxes lie apart are separate bodies, whichever way they face. Among the others, no two may
// cross, and the winding number must be 0 or 1 on both sides of each, or 0 or -1 if that body is inside out.
// Along a shell it changes only where another touches it, so it is probed at those triangles and at one more.
#pragma once

#include "algorithms/solid/shells/contacts.h"
#include "mesh/used_vertices.h"

namespace meshgauge {

struct IsProbed {
  static constexpr const char* kName = "select_probes";
  ShellTable table;
  const uint32_t* is_in_contact;

  MG_HD bool operator()(size_t triangle) const {
    const uint32_t shell = table.shell_of[triangle];
    return is_in_contact[triangle] != 0 ||
           (table.has_neighbours(shell) && table.shells[shell].largest_triangle == triangle);
  }
};

// Point 2i lies just in front of the i-th of the triangles, and point 2i + 1 just behind it.
struct Probes {
  const uint32_t* triangles;
  Vec3* points;
  uint32_t* windings;  // Of the other shells at each point, as signed values.
};

struct PlaceWindingProbes {
  static constexpr const char* kName = "place_winding_probes";
  ShellTable table;
  Probes probes;

  MG_HD void operator()(size_t point) const {
    const uint32_t triangle = probes.triangles[point / 2];
    const Facet facet = table.surface.facet(triangle);
    const double height = (point % 2 == 0 ? 2 : -2) * table.tolerance(table.shell_of[triangle]);
    probes.points[point] = facet.at(generic_barycentrics()) + normalized(facet.scaled_normal()) * height;
  }
};

// Each probe has a ray straight up. There are few of them, so they get the BVH, and each triangle finds
// the rays that cross it.
struct CountWindings {
  using Total = Steps;
  static constexpr const char* kName = "probe_windings";
  ShellTable table;
  Probes probes;
  Bvh bvh;

  MG_HD void operator()(size_t triangle, Steps& total) const {
    const uint32_t shell = table.shell_of[triangle];
    if (!table.has_neighbours(shell)) return;
    const Facet facet = table.surface.facet(triangle);
    // A closed shell adds nothing at a point outside its box.
    const Box& of_shell = table.shells[shell].box;
    Box below = facet.bounds();
    below.min.z = of_shell.min.z;
    const auto count = [&](uint32_t leaf) {
      const uint32_t number = bvh.triangles[leaf];
      const Vec3 point = probes.points[number];
      if (!below.overlaps({point, point}) || table.shell_of[probes.triangles[number / 2]] == shell)
        return true;
      const RayCrossing crossing = crossing_of_z_axis({facet.a - point, facet.b - point, facet.c - point});
      if (crossing.sign != 0 && crossing.depth > 0)
        atomic_add(probes.windings + number, static_cast<uint32_t>(crossing.sign));
      return true;
    };
    bvh.search(
        [&](uint32_t node, int child) { return bvh.nodes[node].boxes[child].widened().overlaps(below); },
        count, total.steps);
  }
};

// The winding numbers other than 0 that were met beside a shell, as bits.
inline constexpr uint32_t kMetPlusOne = 1;
inline constexpr uint32_t kMetMinusOne = 2;

struct NoteWindings {
  static constexpr const char* kName = "note_windings";
  ShellTable table;
  Probes probes;
  uint32_t* met;  // By shell.

  static MG_HD uint32_t bits_of(int winding) {
    return (winding > 0 || winding < -1 ? kMetPlusOne : 0) | (winding < 0 || winding > 1 ? kMetMinusOne : 0);
  }

  MG_HD void operator()(size_t probe) const {
    const uint32_t shell = table.shell_of[probes.triangles[probe]];
    const int own_front = table.shells[shell].facing() > 0 ? 0 : -1;
    const int front = own_front + static_cast<int>(probes.windings[2 * probe]);
    const int back = own_front + 1 + static_cast<int>(probes.windings[2 * probe + 1]);
    // Two bodies touch here and one is inside out, but it can't be told which.
    if (front * back == -1) return;
    atomic_or(met + shell, bits_of(front) | bits_of(back));
  }
};

struct ShellRoles {
  uint64_t outward = 0;
  uint64_t inside_out = 0;
  uint64_t overlapping = 0;

  MG_HD void merge(const ShellRoles& other) {
    outward += other.outward;
    inside_out += other.inside_out;
    overlapping += other.overlapping;
  }
};

// Gives each shell the sign that its volume counts with.
struct DecideShellRoles {
  using Total = ShellRoles;
  static constexpr const char* kName = "shell_roles";
  ShellTable table;
  const uint32_t* met;
  int8_t* signs;

  MG_HD void operator()(size_t shell, ShellRoles& roles) const {
    int sign = table.shells[shell].facing();
    if (table.has_neighbours(shell)) {
      sign = (met[shell] == kMetPlusOne ? 1 : 0) - (met[shell] == kMetMinusOne ? 1 : 0);
      roles.overlapping += sign == 0 ? 1 : 0;
    }
    roles.merge({sign > 0 ? 1U : 0U, sign < 0 ? 1U : 0U});
    signs[shell] = static_cast<int8_t>(sign);
  }
};

struct SumSignedShellMoments {
  using Total = Moments;
  static constexpr const char* kName = "shell_moments";
  ShellTable table;
  const int8_t* signs;
  Vec3 origin;

  MG_HD void operator()(size_t triangle, Moments& total) const {
    const Facet facet = facet_of(table.surface.mesh, triangle);
    total.merge(Moments::of_tetrahedron(facet, origin).times(signs[table.shell_of[triangle]]));
  }
};

// Fills in `met`. Returns false past the limit on work.
template <class Executor>
bool probe_windings(Executor& executor, const ShellTable& table, const uint32_t* is_in_contact,
                    uint32_t* met) {
  const size_t triangle_count = table.surface.mesh.triangle_count;
  const auto triangles = select_items(executor, triangle_count, IsProbed{table, is_in_contact});
  const size_t count = 2 * triangles.size();
  check_limit(count, limits::kTriangles, "points to probe where its shells touch");
  auto points = executor.template allocate<Vec3>(count);
  auto windings = executor.template filled<uint32_t>(count, 0);
  Probes probes{triangles.data(), points.data(), windings.data()};
  executor.for_each(count, PlaceWindingProbes{table, probes});
  auto collapsed = executor.template allocate<Triangle>(count);
  executor.for_each(count, PointsAsTriangles{nullptr, collapsed.data()});
  const BuiltBvh<Executor> tree(executor, {points.data(), collapsed.data(), count, count}, kUnitBallBox,
                                kIdentityFrame, BvhDetail::kAabbsOnly);
  const double budget = limits::search_steps(triangle_count);
  if (static_cast<double>(count) * static_cast<double>(triangle_count) > budget) {
    if (would_exceed(executor, triangle_count, CountWindings{table, probes, tree.view()}, budget))
      return false;
    windings = executor.template filled<uint32_t>(count, 0);  // The trial has counted some crossings.
    probes.windings = windings.data();
  }
  executor.for_each(triangle_count, IgnoreTotal<CountWindings>{{table, probes, tree.view()}});
  executor.for_each(triangles.size(), NoteWindings{table, probes, met});
  return true;
}

struct Enclosure {
  std::optional<Moments> moments;  // Of the solid, or their negative. None if it is unknown.
  bool has_overlaps = false;       // Otherwise it is unknown only past the limit on work.
};

// `signed_sum` holds the moments of all triangles about `origin`.
template <class Executor>
Enclosure enclosure_of(Surface<Executor>& surface, const Moments& signed_sum, Vec3 origin) {
  Executor& executor = surface.executor();
  const BuiltShellTable<Executor> shells(surface);
  const ShellTable& table = shells.view();
  const size_t triangle_count = surface.view().triangle_count;
  auto met = executor.template filled<uint32_t>(table.size, 0);
  if (shells.has_crowded_shells()) {
    auto is_in_contact = executor.template filled<uint32_t>(triangle_count, 0);
    const ShellContacts contacts = find_shell_contacts(executor, shells, is_in_contact.data());
    if (contacts != ShellContacts::kTouchAtMost) return {.has_overlaps = contacts == ShellContacts::kCross};
    if (!probe_windings(executor, table, is_in_contact.data(), met.data())) return {};
  }
  auto signs = executor.template allocate<int8_t>(table.size);
  const ShellRoles roles = executor.reduce(table.size, DecideShellRoles{table, met.data(), signs.data()});
  if (roles.overlapping > 0) return {.has_overlaps = true};
  if (roles.outward == 0 || roles.inside_out == 0) return {signed_sum};
  return {executor.reduce(triangle_count, SumSignedShellMoments{table, signs.data(), origin})};
}

}  // namespace meshgauge
