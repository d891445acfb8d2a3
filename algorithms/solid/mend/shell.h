// Shells: patches, with those that continue them across edges of more than two triangles or across a fill.
// All is in the coordinates of the frame.
#pragma once

#include <vector>

#include "algorithms/solid/flaws.h"
#include "core/geometry/random.h"

namespace meshgauge {

// Of a patch or a shell.
struct SurfaceTotal {
  // A few of its triangles, drawn by area. Each stands for the area of those that it was drawn from.
  struct Draw {
    float area = 0;
    float merit = 0;
    uint32_t triangle = 0;
  };
  static constexpr uint32_t kDraws = 4;

  double area = 0;
  double two_sided_area = 0;
  double volume = 0;  // Signed, about the frame's origin.
  Vec3 vector_area{};
  Box box;
  double largest_area = 0;
  uint32_t largest = 0;  // Of its triangles.
  Draw draws[kDraws];

  MG_HD void add(const Facet& facet, uint32_t triangle, bool is_two_sided) {
    const double own = facet.area();
    area += own;
    two_sided_area += is_two_sided ? own : 0;
    volume += facet.scaled_volume({}) / 6;
    vector_area += facet.scaled_normal() / 2;
    box.merge(facet.bounds());
    take_if_larger(own, triangle);
    const auto merit = static_cast<float>(own / (0x1p-30 + random_fraction(0, triangle)));
    take_if_better(draws[triangle % kDraws], {static_cast<float>(own), merit, triangle});
  }

  MG_HD void merge(const SurfaceTotal& other) {
    area += other.area;
    two_sided_area += other.two_sided_area;
    volume += other.volume;
    vector_area += other.vector_area;
    box.merge(other.box);
    take_if_larger(other.largest_area, other.largest);
    for (uint32_t draw = 0; draw < kDraws; ++draw) take_if_better(draws[draw], other.draws[draw]);
  }

  MG_HD void take_if_larger(double other_area, uint32_t triangle) {
    if (other_area <= largest_area) return;
    largest_area = other_area;
    largest = triangle;
  }

  static MG_HD void take_if_better(Draw& kept, const Draw& other) {
    const float sum = kept.area + other.area;
    if (other.merit > kept.merit) kept = other;
    kept.area = sum;
  }
};

enum class ShellRole : uint8_t {
  kBody,   // It is closed, or fills close it. It may be a cavity's.
  kWall,   // It bounds a solid together with others, but no fill suits it.
  kSheet,  // It bounds no solid.
  kSpare   // Where one body fills another's cavity, their common surface.
};

struct Shell : SurfaceTotal {
  ShellRole role = ShellRole::kBody;
  bool is_open = false;
  bool is_inside_out = false;

  // The winding number of the other bodies just within it, once all face the right way.
  int around = 0;
  bool grazes_another = false;      // So closely that this may be wrong.
  bool is_doubtful_cavity = false;  // It counts as a body only since it crosses its container at a fill.

  // Its mean thickness, as a share of its size. `volume` must include its fills.
  double relative_thickness() const { return area == 0 ? 0 : 2 * fabs(volume) / area / box.diagonal(); }
  double oriented_volume() const { return is_inside_out ? -volume : volume; }
  // 1 if it stays as it is, -1 if it is flipped, and 0 if it goes.
  int sign() const { return (role == ShellRole::kSpare ? 0 : 1) * (is_inside_out ? -1 : 1); }
  bool is_two_sided() const { return two_sided_area > 0.99 * area; }
};

// What closes one hole, in the numbers of the whole surface.
struct Fill {
  uint32_t shell = 0;
  size_t edges = 0;
  std::vector<Triangle> triangles;
  std::vector<Triangle> corners_beside;  // For each of their corners, one of the surface at that vertex.
  double doubtful_volume = 0;            // By how much another fill could as well have differed.
};

// What is made of a surface's shells.
struct ShellPlan {
  std::vector<uint32_t> shell_of_patch;
  std::vector<Shell> shells;
  std::vector<Fill> fills;  // Those of bodies come first, and then the caps of walls.
  Holes holes;

  double volume_of_doubtful_cavities() const {
    double sum = 0;
    for (const Shell& shell : shells) sum += shell.is_doubtful_cavity ? fabs(shell.volume) : 0;
    return sum;
  }

  // What depends on the bodies' fills.
  double doubtful_volume() const {
    double sum = volume_of_doubtful_cavities();
    for (const Fill& fill : fills)
      sum += shells[fill.shell].role == ShellRole::kBody ? fill.doubtful_volume : 0;
    return sum;
  }
};

}  // namespace meshgauge
