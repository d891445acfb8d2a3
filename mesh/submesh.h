// Parts of a mesh as meshes of their own, with their channels, names and polygons.
#pragma once

#include "mesh/mesh.h"

namespace meshgauge {

class SubmeshMaker {
 public:
  // For each triangle, the corners of the mesh that take the place of its own.
  struct Corners {
    std::vector<Triangle> of_most;
    std::vector<Triangle> of_normals;
  };

  // The mesh must be triangulated, and outlive it.
  explicit SubmeshMaker(const HostMesh& mesh);

  // The triangles must be in order, and include all of each polygon. It takes time only for those.
  HostMesh make(std::span<const uint32_t> triangles);

  // Any triangles will do here, since each becomes a face of its own.
  HostMesh make(std::span<const uint32_t> triangles, const Corners& corners);

 private:
  HostMesh make(std::span<const uint32_t> triangles, const Corners& corners, std::span<const uint32_t> faces);
  uint32_t face_of(uint32_t triangle) const { return faces_.empty() ? triangle : faces_[triangle]; }

  // Returns the values that they use, and numbers those anew in `renumbered`.
  std::vector<uint32_t> renumber(const HostBuffer<Triangle>& indices, std::span<const Triangle> corners,
                                 HostBuffer<Triangle>& renumbered);

  const HostMesh& mesh_;
  MeshInfo common_;                // What all parts share.
  std::vector<uint32_t> faces_;    // By triangle. Empty without polygons.
  std::vector<uint32_t> numbers_;  // All kNone between calls.
};

}  // namespace meshgauge
