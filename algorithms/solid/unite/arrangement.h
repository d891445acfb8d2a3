// Cuts triangles wherever they intersect, so that the pieces meet only in common vertices and edges, or lie
// on each other. Nothing is rounded.
#pragma once

#include "algorithms/solid/unite/exact_point.h"
#include "core/host_buffer.h"
#include "core/workers.h"
#include "mesh/view.h"

namespace meshgauge {

struct Arrangement {
  std::vector<ExactPoint> new_points;  // Their numbers follow those of the mesh's vertices.
  HostBuffer<Triangle> pieces;         // In the order of their sources. A triangle that isn't cut is one.
  HostBuffer<uint32_t> sources;
};

// `pairs` are all that intersect, as in PairTotal::first. Equal positions must have equal numbers.
Arrangement arrange(const PackedView& mesh, std::span<const uint64_t> pairs, Workers& workers);

// Throws if a mesh of so many triangles has too many pairs, or places where three triangles meet.
void check_cutting_limit(uint64_t cuts, size_t triangles);

}  // namespace meshgauge
