// The triangles of one part, joined along the edges that its faces share.
#pragma once

#include <TopoDS_Shape.hxx>
#include <gp_XYZ.hxx>

#include <unordered_map>

#include "io/formats/cad/protocol.h"

namespace meshgauge::cad {

struct FaceStyle {
  Colour colour;
  bool is_hidden = false;
};
using FaceStyles = std::unordered_map<const TopoDS_TShape*, FaceStyle>;

struct FailedFace {
  int number;  // Within its part, from 1.
  gp_XYZ at;
};

struct PartMesh {
  std::vector<gp_XYZ> positions;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::vector<ColourRun> colours;
  std::vector<FailedFace> failed_faces;
  bool has_hidden_faces = false;
};

struct MeshingOptions {
  double tolerance;
  bool is_parallel;
};

PartMesh mesh_part(const TopoDS_Shape& part, FaceStyles styles, const MeshingOptions& options);

}  // namespace meshgauge::cad
