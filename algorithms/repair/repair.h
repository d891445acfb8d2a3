// Repairs a mesh with as few changes as it can. docs/repair.md describes the steps. The searches are those of
// algorithms/solid/mend, on any executor, and the host then edits the mesh as they have found.
#pragma once

#include <bitset>

#include "algorithms/solid/mend/mending.h"
#include "mesh/shape_options.h"

namespace meshgauge {

enum class RepairStep : uint8_t {
  kSeams,
  kDoubled,
  kFlipped,
  kHoles,
  kSheets,
  kDegenerate,
  kNonmanifold,
  kUnused
};
inline constexpr auto kRepairStepNames = std::to_array<std::string_view>(
    {"seams", "doubled", "flipped", "holes", "sheets", "degenerate", "nonmanifold", "unused"});

enum class SheetTreatment : uint8_t { kThicken, kKeep, kDrop };
inline constexpr auto kSheetTreatmentNames = std::to_array<std::string_view>({"thicken", "keep", "drop"});

struct RepairOptions {
  std::bitset<kRepairStepNames.size()> steps = ~0ULL;
  std::optional<Length> gap;         // By default that of `solid`, or what hairline cracks need.
  std::optional<uint64_t> max_hole;  // In edges.
  std::optional<double> min_body;    // A share of the volume.
  SheetTreatment sheets = SheetTreatment::kThicken;
  Length thickness{0.1, true};
  bool for_floats = false;   // The result must stay sound when it is rounded to single precision.
  bool for_welding = true;   // And when equal positions become one vertex.
  bool parts_bodies = true;  // Where they share a vertex or an edge.

  bool takes(RepairStep step) const { return steps[static_cast<size_t>(step)]; }

  bool thickens_sheets() const { return takes(RepairStep::kSheets) && sheets == SheetTreatment::kThicken; }

  MendOptions mend_options(double diagonal) const {
    return takes(RepairStep::kSeams) ? MendOptions::for_gap(gap, diagonal) : MendOptions();
  }
};

struct Changes {
  std::array<uint64_t, kRepairStepNames.size()> by_step{};
  uint64_t small_bodies = 0;

  uint64_t& operator[](RepairStep step) { return by_step.at(static_cast<size_t>(step)); }
  bool operator==(const Changes&) const = default;
};

// What a repair did.
struct RepairFacts {
  Changes changes;
  uint64_t dropped_sheets = 0;
  double gap = 0;           // That seams were closed with.
  double displacement = 0;  // The farthest that splitting a non-manifold vertex or edge moved a vertex.
  double area_removed = 0;
  double area_added = 0;
  double guessed_volume = 0;  // Of the fills, as `solid.doubt` counts it.
  double changed_volume = 0;  // What a core misses of the solid, and cavities that have become bodies.
  bool has_core = false;      // That fills what walls enclose.
};

struct Repaired : RepairFacts {
  HostMesh mesh;
};

// The positions and triangles to mend, unless the solid's own mending will do. It won't if seams are to stay
// open, or if the output will join other vertices than those at equal positions: more by rounding them, or
// fewer since it keeps parts apart.
std::optional<HostMesh> welded_as_output(const HostMesh& mesh, const RepairOptions& options,
                                         unsigned threads);

// The mesh must be triangulated, and `mending` is of that or else of the mesh itself. Whatever channels it
// has are carried over.
Repaired repair(HostMesh mesh, Mending mending, const RepairOptions& options, unsigned threads);

// The same, all on the host.
Repaired repair(HostMesh mesh, const RepairOptions& options, unsigned threads);

}  // namespace meshgauge
