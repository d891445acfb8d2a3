// How morphs and skins shape a geometry before any animation.
#pragma once

#include "io/formats/collada/geometry.h"
#include "io/formats/collada/joints.h"
#include "io/scene/deformation.h"

namespace meshgauge::collada {

// What an <instance_controller> shows.
struct Controlled {
  const Element* source;            // The <geometry> that it starts from.
  const scene::Geometry* geometry;  // Null if that is no mesh.
  Transform transform;
  bool follows_joints = false;  // And so not its node.
  bool has_joints_in_library = false;
};

class Controllers {
 public:
  Controllers(const Document& document, const Element& scene, GeometryReader& geometries, uint64_t file_bytes,
              MeshInfo& info)
      : document_(document),
        joints_(document, scene),
        geometries_(geometries),
        budget_(file_bytes),
        info_(info) {}

  // Adds the deformed geometry to `kept`, unless an earlier instance had the same.
  const Controlled& of(const Element& instance, std::deque<scene::Geometry>& kept);

  const Joints& joints() const { return joints_; }

 private:
  std::vector<std::string_view> names_in(const Element& source);
  const Element* source_of(const Element& deformer, const Element& inputs, std::string_view semantic) const;
  void morph(const Element& morph, const Element& base, HostMesh& mesh);
  std::vector<std::optional<Joint>> joints_of(const Element& skin, const Element& instance);
  std::vector<scene::Influence> influences_of(const Element& skin, size_t joints, size_t vertices);
  void bend(const Element& skin, const Element& instance, HostMesh& mesh, Controlled& result);

  const Document& document_;
  Joints joints_;
  GeometryReader& geometries_;
  scene::DeformationBudget budget_;
  MeshInfo& info_;
  std::map<std::pair<const Element*, std::vector<std::string_view>>, Controlled>
      known_;  // With its skeletons.
};

}  // namespace meshgauge::collada
