// The filaments that Bambu Studio, OrcaSlicer and PrusaSlicer paint on triangles. They count from 1, and 0
// stands for the one that the part has anyway.
#pragma once

#include "io/formats/three_mf/package.h"
#include "mesh/appearance.h"

namespace meshgauge::three_mf {

struct Paint {
  uint8_t filament = 0;   // The one that covers most of the triangle.
  bool is_mixed = false;  // Others cover the rest.

  bool operator==(const Paint&) const = default;
};

// From the attribute paint_color or mmu_segmentation.
Paint read_paint(std::string_view code);

// From the project's settings. Empty if it has none.
std::vector<Rgba> read_filament_colours(const Package& package);

}  // namespace meshgauge::three_mf
