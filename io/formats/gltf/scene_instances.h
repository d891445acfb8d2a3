// Which primitives a glTF's default scene shows, and where.
#pragma once

#include <functional>
#include <set>

#include "io/formats/gltf/scene.h"
#include "mesh/mesh.h"

namespace meshgauge::gltf {

struct ShownPrimitive {
  const Json& description;
  bool shares_vertices;
  std::span<const Transform> placements;
  const std::vector<Transform>& joints;
  const Json& weights;  // Of its morph targets.
};

class SceneInstances {
 public:
  // Checks the scene against the limits. `info` gets the materials and the labels.
  SceneInstances(const Input& input, bool keep_colours, MeshInfo& info);

  Document& document() { return document_; }
  Vec3 center() const { return scene_.center(); }

  // `add` returns how many triangles the mesh then has.
  void for_each_primitive(const std::function<size_t(const ShownPrimitive&)>& add);

 private:
  // A mesh as one node shows it.
  struct MeshAtNode {
    const Json& node;
    const Json& mesh_index;
    std::optional<size_t> node_index;
  };

  void note_unread();
  bool is_library() const;
  bool shares_vertices(const Json& primitive) const;
  const Json& primitives_of(const MeshAtNode& use) const;
  std::string material_name(const Json& primitive) const;
  void find_overlapping_positions();
  void check_size();

  MeshInfo& info_;
  Document document_;
  Scene scene_;
  Json loose_nodes_ = Json::array();
  std::vector<MeshAtNode> uses_;
  std::vector<std::string> material_names_;
  std::map<Json, size_t> position_users_;  // How many primitives name each accessor.
  std::set<Json> overlapping_positions_;
};

}  // namespace meshgauge::gltf
