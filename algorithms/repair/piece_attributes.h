// Gives pieces of triangles the attributes that those had there.
#pragma once

#include <span>

#include "mesh/mesh.h"

namespace meshgauge {

struct PieceOrigin {
  uint32_t triangle;
  bool is_reversed = false;
  bool is_new = false;  // It only takes that triangle's names and material.
};

// Vertices that no piece uses are dropped.
HostMesh with_attributes_of_pieces(HostBuffer<Vec3> positions, HostBuffer<Triangle> pieces,
                                   std::span<const PieceOrigin> origins, HostMesh original);

}  // namespace meshgauge
