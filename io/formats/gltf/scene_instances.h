// Which meshes a glTF's default scene shows, and where.
#pragma once

#include <functional>
#include <set>

#include "io/formats/gltf/node_tree.h"
#include "mesh/mesh.h"

namespace meshgauge::gltf {

// A mesh as one node shows it.
struct ShownMesh {
  std::string object;
  std::string group;
  const Json& primitives;
  std::vector<Transform> placements;
  const std::vector<Transform>& joints;
  const Json& weights;  // Of its morph targets.
  bool is_shown_again;  // By a later node.
};

class SceneInstances {
 public:
  // Checks the scene against the limits. `info` gets the materials and the asset's facts.
  SceneInstances(const Input& input, const ReadOptions& options, MeshInfo& info);

  Document& document() { return document_; }
  Vec3 center() const { return tree_.center(); }

  void for_each_mesh(const std::function<void(ShownMesh)>& add);

  bool shares_vertices(const Json& primitive) const;
  std::string material_name(const Json& primitive) const;

 private:
  struct MeshAtNode {
    const Json& node;
    const Json& mesh_index;
    std::optional<size_t> node_index;
  };

  void note_unread();
  void describe_asset();
  bool is_library() const;
  const Json& primitives_of(const MeshAtNode& use) const;
  void find_overlapping_positions();
  void check_size();

  MeshInfo& info_;
  Document document_;
  NodeTree tree_;
  Json loose_nodes_ = Json::array();
  std::vector<MeshAtNode> uses_;
  std::vector<std::string> material_names_;
  std::map<Json, size_t> position_users_;  // How many primitives name each accessor.
  std::set<Json> overlapping_positions_;
};

}  // namespace meshgauge::gltf
