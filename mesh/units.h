// What a mesh's numbers mean, and scaling them.
#pragma once

#include <array>
#include <string>

#include "core/geometry/summary.h"
#include "core/limits.h"
#include "mesh/mesh.h"

namespace meshgauge {

enum class Unit : uint8_t { kMicrometre, kMillimetre, kCentimetre, kMetre, kInch, kFoot };
inline constexpr auto kUnitNames = std::to_array<std::string_view>({"um", "mm", "cm", "m", "in", "ft"});

// These are whole numbers, so that their ratios round only once.
inline constexpr std::array kMicrometresInUnit{1.0, 1e3, 1e4, 1e6, 25400.0, 304800.0};

inline double metres_in(Unit unit) { return kMicrometresInUnit.at(static_cast<size_t>(unit)) / 1e6; }

// Files give a unit's metres in single precision too.
inline std::optional<Unit> unit_of(double metres) {
  for (size_t number = 0; number < kUnitNames.size(); ++number) {
    if (fabs(metres_in(static_cast<Unit>(number)) / metres - 1) < 1e-6) return static_cast<Unit>(number);
  }
  return std::nullopt;
}

inline std::string_view name_of(Unit unit) { return kUnitNames.at(static_cast<size_t>(unit)); }

inline Error unknown_unit(const std::string& option) {
  return {ErrorCode::kUsage,
          option +
              " needs to know the mesh's unit, which its format doesn't say: give --unit, or for a "
              "folder of mixed formats --default-unit"};
}

inline Error scaled_out_of_range() {
  return {ErrorCode::kLimit, "scaling takes a coordinate over the limit of 1e50"};
}

struct UnitOptions {
  std::optional<Unit> unit;  // It overrides the file's.
  std::optional<Unit> to;
  double scale = 1;

  bool may_move_vertices() const { return to || scale != 1; }

  // What they make of a file that is in a unit of so many metres.
  struct Outcome {
    std::optional<double> unit;
    double factor;
  };

  Outcome applied_to(std::optional<double> of_file) const {
    const std::optional<double> from = unit ? metres_in(*unit) : of_file;
    if (!to) return {from, scale};
    if (!from) throw unknown_unit("--to");
    const double micrometres = unit ? kMicrometresInUnit.at(static_cast<size_t>(*unit)) : *from * 1e6;
    return {metres_in(*to), micrometres / kMicrometresInUnit.at(static_cast<size_t>(*to)) * scale};
  }
};

struct ScalePositions {
  using Total = FirstFault;
  static constexpr const char* kName = "scale_positions";
  Vec3* positions;
  double factor;

  MG_HD void operator()(size_t vertex, FirstFault& fault) const {
    const Vec3 scaled = positions[vertex] * factor;
    if (!is_in_range(scaled)) fault.merge({vertex});
    positions[vertex] = scaled;
  }
};

template <class Executor>
void apply_units(Executor& executor, MeshOf<Executor>& mesh, const UnitOptions& options) {
  const auto [unit, factor] = options.applied_to(mesh.info.unit);
  mesh.info.unit = unit;
  mesh.info.scale = factor;
  mesh.info.move_negative_volumes([by = factor](Vec3 point) { return point * by; });
  if (factor != 1 &&
      executor.reduce(mesh.positions.size(), ScalePositions{mesh.positions.data(), factor}).found()) {
    throw scaled_out_of_range();
  }
}

}  // namespace meshgauge
