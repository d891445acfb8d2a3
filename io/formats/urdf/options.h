#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace meshgauge::urdf {

enum class GeometryKind : std::uint8_t { kVisual, kCollision };
inline constexpr auto kGeometryNames = std::to_array<std::string_view>({"visual", "collision"});

struct Options {
  GeometryKind geometry = GeometryKind::kVisual;
  std::map<std::string, std::string> packages;  // Folders by name.
  std::optional<std::string> link;              // The only one that is read.

  // A mesh that can't be read is then a warning, and a robot without shapes is its links' origins.
  bool tolerates_missing = false;
};

}  // namespace meshgauge::urdf
