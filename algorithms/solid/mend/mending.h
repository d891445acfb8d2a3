// What mending made of a surface, on the host.
#pragma once

#include "algorithms/solid/mend/shell.h"
#include "mesh/mesh.h"
#include "mesh/spatial/unit_frame.h"

namespace meshgauge {

struct MendOptions {
  std::optional<double> gap;  // Without one, seams stay open.
  bool widens_gap = false;    // To close hairline cracks.

  static MendOptions for_gap(std::optional<Length> asked, double diagonal) {
    return {asked.value_or(Length{100 * kRoundingShare, true}).given(diagonal), !asked};
  }
};

// A triangle of a sheet or a wall.
struct SheetTriangle {
  uint32_t triangle;
  bool is_buried;    // In a body.
  double clearance;  // To the nearest back face behind it.
};

struct Mending {
  Flaws flaws;
  double gap = 0;
  double diagonal = 0;
  UnitFrame frame{};  // That the plan is in.
  ShellPlan plan;
  bool is_manifold = false;  // With the fills.
  bool may_cross = true;     // Without them. It is only found out if there are sheets or fills.

  HostBuffer<Triangle> welded;           // The input's triangles, with equal positions as one vertex.
  HostBuffer<uint32_t> merged_vertices;  // These and the rest are as CleanedSurface has them.
  HostBuffer<Triangle> cleaned;          // Empty if they are the welded ones.
  HostBuffer<uint32_t> sources;
  HostBuffer<uint32_t> shells;  // By cleaned triangle.
  HostBuffer<uint8_t> is_two_sided;
  HostBuffer<Triangle> cancelled;
  std::vector<SheetTriangle> sheet_triangles;  // Among the cleaned ones.
  std::vector<SheetTriangle> cancelled_triangles;

  std::span<const Triangle> triangles() const { return cleaned.empty() ? welded : cleaned; }
};

}  // namespace meshgauge
