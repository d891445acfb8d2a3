// What `diff` asks of two surfaces, and the answers.
#pragma once

#include "geometry/length.h"
#include "measure/report.h"
#include "mesh/mesh.h"

namespace meshgauge {

// Percentages are of the first surface.
struct ComparisonRequest {
  Length accuracy{0.01, true};
  std::optional<Length> max_distance;
  bool heatmap = false;
  bool is_one_way = false;  // Only how far the first strays from the second.
  double effort = 1;        // Scales the caps on work and memory.
};

// How far one surface strays from the other. The true maximum lies in [lower, upper].
struct OneWayDistance {
  double lower = 0;
  double upper = 0;
  Vec3 at{};  // A point that is at least `lower` away.
  std::optional<double> mean;
  std::optional<double> rms;
};

struct Comparison {
  Report a;
  Report b;
  bool identical = false;
  bool passed = false;
  double accuracy = 0;
  std::optional<double> max_distance;
  OneWayDistance a_to_b;
  OneWayDistance b_to_a;  // Zeros if `is_one_way`.
  bool is_one_way = false;
  std::vector<Warning> warnings;

  // With `heatmap`: the first mesh, and how far each of its vertices is from the second.
  HostMesh heatmap;
  HostBuffer<double> vertex_distances;

  const OneWayDistance& farther() const { return a_to_b.lower >= b_to_a.lower ? a_to_b : b_to_a; }
  double lower() const { return farther().lower; }
  double upper() const { return greater(a_to_b.upper, b_to_a.upper); }
};

}  // namespace meshgauge
