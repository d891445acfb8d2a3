// How a mesh looks: its materials and colours. They stay on the host.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "geometry/triangle.h"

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

  bool operator==(const Rgba&) const = default;
};

// Each array is empty unless colours were asked for and the file has some. What has none is then white.
struct Colours {
  std::vector<Rgba> of_file_vertices;  // As the file numbers them, before any welding.
  std::vector<Rgba> of_faces;

  // For each triangle, its corners' places in `of_file_vertices`, so that welding blurs no border.
  std::vector<Triangle> triangle_corners;
};

struct Material {
  std::optional<Vec3> emission;  // Never zero.

  // Only if colours were asked for.
  std::optional<Rgba> colour;
  std::string texture;  // The file that an MTL names for the colour. It is not opened.
};

// What a diffuse emitter sends out per unit area: pi times its Rec. 709 luminance.
inline double exitance(Vec3 emission) { return kPi * dot(emission, {0.2126, 0.7152, 0.0722}); }

}  // namespace meshgauge
