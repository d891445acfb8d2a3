// What a user can choose about the solid and the sections that build on it.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/geometry/length.h"
#include "core/geometry/vector.h"

namespace meshgauge {

// Of the surface's diagonal. Single precision leaves gaps and overlaps below this.
inline constexpr double kRoundingShare = 1e-6;

struct SolidOptions {
  std::optional<Length> gap;       // By default kRoundingShare, or what hairline cracks need.
  std::optional<double> accuracy;  // A share of the volume.

  double accuracy_for(bool is_closed) const { return accuracy.value_or(is_closed ? 1e-3 : 1e-2); }
  bool operator==(const SolidOptions&) const = default;
};

enum class UpAxis : uint8_t { kX, kY, kZ, kMinusX, kMinusY, kMinusZ };
inline constexpr auto kUpAxisNames = std::to_array<std::string_view>({"x", "y", "z", "-x", "-y", "-z"});

inline Vec3 direction_of(UpAxis up) {
  const int axis = static_cast<int>(up) % 3;
  return Vec3{axis == 0 ? 1.0 : 0.0, axis == 1 ? 1.0 : 0.0, axis == 2 ? 1.0 : 0.0} *
         (up > UpAxis::kZ ? -1 : 1);
}

struct ShapeOptions {
  SolidOptions solid;
  std::optional<double> density;  // In kg/m^3.
  std::optional<double> mass;     // In kg.
  std::optional<double> min_wall;
  UpAxis up = UpAxis::kZ;
  double overhang_degrees = 45;
  std::optional<Length> layer;  // How near to the bed counts as lying on it.
  std::optional<Vec3> bed;      // A printer's width, depth and height, in mm.

  // A slicer takes a mesh without a unit to be in mm, but one of a few units is surely meant otherwise.
  double layer_for(std::optional<double> metres_in_unit, double diagonal) const {
    constexpr double kMillimetres = 0.2;
    if (layer) return layer->given(diagonal);
    return metres_in_unit ? kMillimetres * 1e-3 / *metres_in_unit : lesser(kMillimetres, 0.005 * diagonal);
  }
};

}  // namespace meshgauge
