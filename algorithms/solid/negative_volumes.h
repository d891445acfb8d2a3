// A slicer's negative volumes join the solid's boundary as shells that face inward, and the solid is then
// where the winding number is positive. They are repeated, so that they also outweigh bodies that overlap.
#pragma once

#include "mesh/mesh.h"

namespace meshgauge {

struct Cutters {
  std::vector<Vec3> positions;      // To follow the mesh's own.
  std::vector<Triangle> triangles;  // In the numbers that all positions then have.
};

// `closed` has the mesh's triangles first, as they are once it is mended, and `owners` gives for each of its
// triangles the mesh's own that it belongs with.
Cutters make_cutters(std::span<const NegativeVolume> volumes, const HostMesh& closed,
                     std::span<const uint32_t> owners, size_t bodies);

// The number of the one that is cut from this triangle's object, or else `volumes.size()`.
size_t negative_volume_for(uint32_t triangle, std::span<const NegativeVolume> volumes);

}  // namespace meshgauge
