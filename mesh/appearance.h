// How a mesh looks: its materials and colours.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/geometry/triangle.h"

namespace meshgauge {

// In sRGB, as a screen shows it. Each is from 0 to 1.
struct Rgba {
  float red = 1;
  float green = 1;
  float blue = 1;
  float alpha = 1;

  // For levels as a file has them, where `full` stands for 1. What is no number counts as 0.
  static Rgba from_levels(Vec3 colour, double opacity, double full = 1) {
    const auto share = [&](double level) {
      return static_cast<float>(level > 0 ? lesser(level / full, 1.0) : 0);
    };
    return {share(colour.x), share(colour.y), share(colour.z), share(opacity)};
  }

  // Red, green, blue and opacity, as whole numbers up to `full`.
  std::array<uint8_t, 4> levels(float full = 255) const {
    const auto level = [&](float share) { return static_cast<uint8_t>(std::lround(share * full)); };
    return {level(red), level(green), level(blue), level(alpha)};
  }

  bool operator==(const Rgba&) const = default;
};

struct Material {
  std::optional<Vec3> emission;  // Never zero.

  // Only if colours were asked for.
  std::optional<Rgba> colour;
  std::string texture;    // The file that an MTL names for the colour. It is not opened.
  bool has_more = false;  // Than this holds, such as its gloss.
};

// What a diffuse emitter sends out per unit area: pi times its Rec. 709 luminance.
inline double exitance(Vec3 emission) { return kPi * dot(emission, {0.2126, 0.7152, 0.0722}); }

}  // namespace meshgauge
