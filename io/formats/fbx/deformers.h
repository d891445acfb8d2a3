// How blend shapes and a skin shape a mesh before any animation.
#pragma once

#include "io/formats/fbx/objects.h"
#include "io/scene/deformation.h"

namespace meshgauge::fbx {

class Deformers {
 public:
  Deformers(const Document& document, uint64_t file_bytes, MeshInfo& info)
      : document_(document), budget_(file_bytes), info_(info) {}

  // `node` is the first that holds the `geometry`, and may be the same object. A skinned mesh follows its
  // joints, and the result is then the transform that takes the place of any node's.
  std::optional<Transform> apply(const Object& geometry, const Object& node, HostMesh& mesh);

 private:
  struct Entry {
    uint32_t vertex;
    size_t row;
  };

  std::vector<const Object*> attached_to(const Object& holder, std::string_view type, std::string_view kind);
  std::vector<Entry> entries_of(const Record& deformer, size_t values, size_t width, size_t vertices);
  void add_shape(const Record& shape, double weight, std::span<const double> percents,
                 std::span<Vec3> offsets);
  void add_channel(const Object& channel, std::span<Vec3> offsets);
  void morph(const Object& geometry, HostMesh& mesh);
  Transform joint_of(const Record& cluster, const Object& bone, const Object& node) const;
  std::vector<double> dual_quaternion_shares(const Record& skin, size_t vertices);
  std::optional<Transform> bend(const Object& skin, const Object& node, HostMesh& mesh);

  const Document& document_;
  scene::DeformationBudget budget_;
  MeshInfo& info_;
};

}  // namespace meshgauge::fbx
