// What `repair --remesh` asks for, and gets.
#pragma once

#include "mesh/mesh.h"
#include "mesh/shape_options.h"

namespace meshgauge {

struct RemeshOptions {
  static constexpr uint32_t kMinCells = 4;
  static constexpr uint32_t kMaxCells = 2048;

  uint32_t cells = 0;  // Along the longest side.
  Length offset;
  SolidOptions solid;
  bool keeps_sheets = true;
  bool for_floats = false;  // The result must stay sound when it is rounded to single precision.
};

struct BodyCounts {
  uint64_t bodies = 0;
  uint64_t cavities = 0;
};

struct Remeshed {
  HostMesh mesh;  // Positions and triangles.
  double cell = 0;
  double offset = 0;

  // Of the surface: walls and sheets that are thinner than a cell, even with the offset. Nothing past the
  // limit on work.
  std::optional<double> thin_share;
  Vec3 thinnest_at{};
  double thickness = 0;  // What those were given, at least.

  BodyCounts before;  // At least.
  BodyCounts after;
};

}  // namespace meshgauge
