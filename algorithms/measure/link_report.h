// What is known of one link of a robot, in its own frame and in SI units.
#pragma once

#include <string>
#include <vector>

#include "core/geometry/box.h"
#include "core/geometry/moments.h"

namespace meshgauge {

// In kg/m^3, for a link that has no mass to keep. It is that of water, as in MuJoCo.
inline constexpr double kFallbackDensity = 1000;

struct LinkReport {
  // Of the visual surface, beside the collision shapes.
  struct Coverage {
    double uncovered_share = 0;  // That lies more than kCoverageMargin of the link's diagonal outside them.
    double max_distance = 0;
  };
  static constexpr double kCoverageMargin = 0.1;

  std::string name;
  std::optional<Inertial> stated;
  bool moves = false;
  bool carries_inertia = false;  // It, or a link that is fixed to it, has a mass and an inertia.

  std::optional<Inertial> computed;  // For a solid of even density. Nothing without a volume.
  double volume = 0;
  double doubt = 0;
  Box visual_box;
  Box collision_box;
  std::optional<Coverage> coverage;
  std::vector<std::string> mesh_faults;

  const Box& box() const { return visual_box.empty() ? collision_box : visual_box; }
};

}  // namespace meshgauge
