// What a mesh is meant for.
#pragma once

#include "algorithms/measure/request.h"
#include "mesh/units.h"

namespace meshgauge {

enum class Purpose : uint8_t { kPrint, kSimulation, kRender, kTraining };
inline constexpr auto kPurposeNames =
    std::to_array<std::string_view>({"print", "simulation", "render", "training"});

struct IntendedUse {
  std::optional<Purpose> purpose;
  std::optional<Vec3> bed;           // A printer's width, depth and height, in mm.
  UnitOptions units;                 // That it was read with.
  std::optional<Unit> default_unit;  // Likewise.
  std::string reading_arguments;     // The other options that it was read with, each after a space.
  bool was_repaired = false;         // Then a plain repair is no advice.
  bool was_united = false;
  bool was_remeshed = false;  // Then no repair is.

  bool is_stated() const { return purpose || bed; }

  // Widens `request` to what the findings come from.
  void add_to(Request& request) const {
    for (const char* name : {"counts", "bounds", "area", "normals", "topology", "intersections", "solid"}) {
      request.sections.add(name);
    }
    request.judges_links = true;
    if (request.shape.min_wall) request.sections.add("thickness");
    request.shape.bed = bed;
    if (bed) request.sections.add("build");
  }
};

}  // namespace meshgauge
