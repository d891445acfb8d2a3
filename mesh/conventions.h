// Takes a mesh from one format's unit and up axis to another's.
#pragma once

#include "core/geometry/transform.h"
#include "mesh/mesh.h"

namespace meshgauge {

// A quarter or half turn about the origin, which rounds nothing.
struct UpAxisTurn {
  UpAxis from;
  UpAxis to;

  // Nothing unless both are known, and differ.
  static std::optional<UpAxisTurn> between(std::optional<UpAxis> from, std::optional<UpAxis> to);

  // Its rows. They take z up to y up as Blender's glTF exporter does, and x up as COLLADA defines it.
  Axes rotation() const;

  void apply(HostMesh& mesh) const;
};

// The axis that the mesh's format defines as up, or else `otherwise`.
inline std::optional<UpAxis> defined_up(const MeshInfo& info, std::optional<UpAxis> otherwise) {
  return info.is_up_defined ? info.up : otherwise;
}

// What the mesh's coordinates must be multiplied by to be in the unit of `target`. 1 unless both are known.
double unit_factor(const MeshInfo& mesh, const MeshInfo& target);

// A product that is within rounding of a float becomes that float. So the floats of a GLB whose nodes scale
// them from millimetres to metres come back exactly.
void multiply_positions(HostMesh& mesh, double factor);

// If it mirrors, the triangles are turned over, so that their fronts stay outside.
void move_mesh(HostMesh& mesh, const Transform& move);

}  // namespace meshgauge
