// Parts of a mesh as meshes of their own, with their channels, names and polygons.
#pragma once

#include "mesh/mesh.h"

namespace meshgauge {

class SubmeshMaker {
 public:
  // The mesh must be triangulated.
  explicit SubmeshMaker(HostMesh mesh);

  const HostMesh& whole() const { return mesh_; }

  // The triangles must be in order, and include all of each polygon. It takes time only for those.
  HostMesh make(std::span<const uint32_t> triangles);

 private:
  // Returns the values that they use, and numbers those anew in `renumbered`.
  std::vector<uint32_t> renumber(const HostBuffer<Triangle>& indices, std::span<const uint32_t> triangles,
                                 HostBuffer<Triangle>& renumbered);

  HostMesh mesh_;
  MeshInfo common_;                // What all parts share.
  std::vector<uint32_t> faces_;    // By triangle.
  std::vector<uint32_t> numbers_;  // All kNone between calls.
};

}  // namespace meshgauge
