// Triangles as a glTF primitive has them: with a vertex for each different corner.
#pragma once

#include <set>

#include "io/write/writer.h"

namespace meshgauge {

inline constexpr uint32_t kWrittenUvSets = 2;

struct GlbPrimitive {
  uint32_t material = kNone;
  std::vector<FloatVector> positions;
  std::vector<uint32_t> indices;  // Empty for points.

  // Each may be empty.
  std::vector<FloatVector> normals;
  std::vector<std::array<float, 2>> texcoords;
  std::vector<std::array<float, 2>> second_texcoords;
  std::vector<std::array<float, 4>> colours;
};

// glTF's colours are linear.
std::array<float, 4> linear_levels(const Rgba& colour);

class PrimitiveMaker {
 public:
  explicit PrimitiveMaker(const OutgoingMesh& mesh);

  // A viewer multiplies the colours of vertices and material. So a material that some triangle is painted
  // over must be written as white, and all its triangles get colours of their own.
  bool is_painted_over(uint32_t material) const { return painted_over_.contains(material); }

  // By its own alpha, or by that of the vertices that it covers.
  bool is_translucent(uint32_t material) const { return translucent_.contains(material); }

  // For runs of one material. All vertices of a primitive have the same attributes, so triangles that lack
  // one get a primitive of their own.
  std::vector<GlbPrimitive> of_runs(std::span<const NamedRun> runs);

  GlbPrimitive of_cloud() const;

 private:
  struct Attributes {
    bool normals, texcoords, second_texcoords, colours;
  };

  GlbPrimitive of_triangles(std::span<const uint32_t> triangles, Attributes has, uint32_t material);

  const OutgoingMesh& mesh_;
  std::set<uint32_t> painted_over_;
  std::set<uint32_t> translucent_;
  std::vector<uint32_t> firsts_;  // By vertex of the mesh: its first in the primitive that is being made.
};

}  // namespace meshgauge
