// Morph targets and skins, applied to a mesh in its own coordinates.
#pragma once

#include <span>

#include "core/geometry/transform.h"
#include "mesh/mesh.h"

namespace meshgauge::scene {

// The start of a weighted sum of transforms.
inline constexpr Transform kZeroTransform{{}, {}, {}, {}};

inline void add_share(Transform& blend, const Transform& joint, double share) {
  blend = {blend.x + joint.x * share, blend.y + joint.y * share, blend.z + joint.z * share,
           blend.origin + joint.origin * share};
}

// How strongly a joint pulls a vertex.
struct Influence {
  uint32_t vertex;
  uint32_t joint;
  double weight;
};

inline Warning unweighted_vertex_warning(Line line) {
  return {"unweighted_vertex", "a skinned vertex has no weights, and follows the skin's first joint", line};
}

inline Warning missing_joint_warning(Line line) {
  return {"missing_joint", "a skin has weights for a joint that the scene lacks, which were left out", line};
}

// Linear blend skinning, with each vertex's weights normalised. A vertex without any gets `otherwise`.
std::vector<Transform> blend_linearly(size_t vertices, std::span<const Influence> influences,
                                      std::span<const Transform> joints, const Transform& otherwise);

// Moves each vertex, and its normals, by a transform of its own. Returns the transform that the mesh's node
// must then have: a mirror among the joints is left to it, so that the winding is turned back.
Transform apply_skin(HostMesh& mesh, std::span<const Transform> by_vertex);

// Moves each vertex by its offset. The normals turn as the faces around them do, since most exporters give a
// morph target none.
void apply_morph(HostMesh& mesh, std::span<const Vec3> offsets);

// Many meshes may name one large deformer. This keeps their time and memory in proportion to the file.
class DeformationBudget {
 public:
  explicit DeformationBudget(uint64_t file_bytes) : file_bytes_(file_bytes) {}

  // Throws once too much has been gone through.
  void spend(uint64_t bytes);

 private:
  uint64_t file_bytes_;
  uint64_t spent_ = 0;
};

}  // namespace meshgauge::scene
