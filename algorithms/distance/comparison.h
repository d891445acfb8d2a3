// What `diff` asks of two surfaces, and the answers.
#pragma once

#include <algorithm>

#include "algorithms/distance/motion.h"
#include "algorithms/measure/report.h"
#include "mesh/conventions.h"

namespace meshgauge {

// The ways in which two meshes can differ.
enum class DifferenceKind : uint8_t {
  kShape,
  kOrientation,
  kUvs,
  kNormals,
  kMaterials,
  kTextures,
  kNames,
  kAnimation
};
inline constexpr auto kDifferenceKindNames = std::to_array<std::string_view>(
    {"shape", "orientation", "uvs", "normals", "materials", "textures", "names", "animation"});

// Percentages are of the first surface.
struct ComparisonRequest {
  Length accuracy{0.01, true};
  std::optional<Length> max_distance;
  bool heatmap = false;
  bool is_one_way = false;  // Only how far the first strays from the second.
  double effort = 1;        // Scales the caps on work and memory.
  std::vector<DifferenceKind> ignored;
  std::optional<UpAxis> up;  // Of a mesh whose format defines none.
  Freedom freedom;

  // Without one, only the same triangles pass.
  std::optional<Length> limit() const {
    return max_distance || freedom.motion == Motion::kInPlace ? max_distance : kAlignedTolerance;
  }
};

// How far one surface strays from the other. The true maximum lies in [lower, upper].
struct OneWayDistance {
  double lower = 0;
  double upper = 0;
  Vec3 at{};  // A point that is at least `lower` away.
  std::optional<double> mean;
  std::optional<double> rms;
  bool is_opposed = false;  // Part of it faces the other way than all of the other surface nearby.
};

struct Comparison {
  Report a;
  Report b;
  bool identical = false;
  bool has_same_triangles = false;  // Whichever way they face.
  std::vector<DifferenceKind> differences;
  double accuracy = 0;
  std::optional<double> max_distance;
  OneWayDistance a_to_b;
  OneWayDistance b_to_a;  // Zeros if `is_one_way`.
  bool is_one_way = false;
  std::vector<Warning> warnings;

  // What brought the second mesh to the first one's unit and up axis. All figures are from after that.
  double b_scale = 1;
  std::optional<UpAxisTurn> b_turn;

  // Both take the second mesh, as its file has it, onto the first. One was applied. The other was not asked
  // for, but would take away the difference in shape.
  std::optional<Transform> alignment;
  std::optional<Transform> would_align;
  bool would_scale = false;

  // With `heatmap`: the first mesh, and how far each of its vertices is from the second.
  HostMesh heatmap;
  HostBuffer<double> vertex_distances;

  bool passed() const { return differences.empty(); }
  bool differs_in(DifferenceKind kind) const { return std::ranges::count(differences, kind) > 0; }
  const OneWayDistance& farther() const { return a_to_b.lower >= b_to_a.lower ? a_to_b : b_to_a; }
  double lower() const { return farther().lower; }
  double upper() const { return greater(a_to_b.upper, b_to_a.upper); }
  bool has_same_surface() const { return max_distance ? upper() <= *max_distance : has_same_triangles; }
};

}  // namespace meshgauge
