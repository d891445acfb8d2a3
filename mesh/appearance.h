// How a mesh looks: its materials and colours.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/geometry/triangle.h"
#include "mesh/texture.h"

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

// For the host. Kernels use a table, since pow() rounds differently on a GPU.
inline double linear_from_srgb(double level) {
  return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}
inline double srgb_from_linear(double level) {
  return level <= 0.0031308 ? 12.92 * level : 1.055 * pow(level, 1 / 2.4) - 0.055;
}

struct Material {
  std::optional<Vec3> emission;  // Never zero.

  // The rest only if colours or the asset's facts were asked for. A map multiplies its factor.
  std::optional<Rgba> colour;
  std::vector<TextureMap> maps;
  std::optional<double> metallic;
  std::optional<double> roughness;
  std::optional<double> alpha_cutoff;  // Where the maps' alpha is less, the surface is cut out.
  bool blends_by_map = false;          // Their alpha is an opacity. Without these two it means nothing.
  bool is_double_sided = false;
  bool is_unlit = false;
  uint64_t more = 0;      // A checksum of what it has besides, such as its gloss. 0 if there is nothing.
  std::string mtl_lines;  // That say so, if it came from an MTL.

  bool operator==(const Material&) const = default;

  // Null if it has none.
  const TextureMap* map(MapKind kind) const {
    const auto found = std::ranges::find(maps, kind, &TextureMap::kind);
    return found == maps.end() ? nullptr : &*found;
  }
};

// What a diffuse emitter sends out per unit area: pi times its Rec. 709 luminance.
inline double exitance(Vec3 emission) { return kPi * dot(emission, {0.2126, 0.7152, 0.0722}); }

}  // namespace meshgauge
