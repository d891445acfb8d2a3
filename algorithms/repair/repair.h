// Repairs a mesh with as few changes as it can. docs/repair.md describes the steps. They run on the host,
// since most are a few small operations in a row.
#pragma once

#include <bitset>

#include "mesh/mesh.h"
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

struct RepairOptions {
  std::bitset<kRepairStepNames.size()> steps = ~0ULL;
  std::optional<Length> gap;         // By default that of `solid`, or what hairline cracks need.
  std::optional<uint64_t> max_hole;  // In edges.
  std::optional<double> min_body;    // A share of the volume.
  bool for_floats = false;           // The result must stay sound when it is rounded to single precision.
  bool for_welding = true;           // And when equal positions become one vertex.

  bool takes(RepairStep step) const { return steps[static_cast<size_t>(step)]; }
};

struct Changes {
  std::array<uint64_t, kRepairStepNames.size()> by_step{};
  uint64_t small_bodies = 0;

  uint64_t& operator[](RepairStep step) { return by_step.at(static_cast<size_t>(step)); }
  bool operator==(const Changes&) const = default;
};

struct Repaired {
  HostMesh mesh;
  Changes changes;
  double gap = 0;           // The widest that seams were closed with.
  double displacement = 0;  // The farthest that splitting a non-manifold vertex or edge moved a vertex.
};

// The mesh must be triangulated. Whatever attributes it has are carried over.
Repaired repair(HostMesh mesh, const RepairOptions& options, unsigned threads);

}  // namespace meshgauge
