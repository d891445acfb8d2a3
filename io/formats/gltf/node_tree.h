// Where a glTF's nodes are.
#pragma once

#include <vector>

#include "core/geometry/transform.h"
#include "io/formats/gltf/document.h"

namespace meshgauge::gltf {

class NodeTree {
 public:
  explicit NodeTree(Document& document);

  // The nodes of the default scene that show a mesh, depth first.
  const std::vector<size_t>& mesh_nodes() const { return mesh_nodes_; }

  uint64_t instance_count(size_t node) const;

  // One for each instance of the node's mesh that shows.
  std::vector<Transform> placements(size_t node) const;

  // From the mesh to the world, for each joint of a skin.
  const std::vector<Transform>& joints(const Json& skin_index);

  // CESIUM_RTC adds this to every position, after all transforms.
  Vec3 center() const;

 private:
  size_t node_index(const Json& index) const { return document_.checked_index("nodes", index); }
  bool shows_mesh(size_t node) const;
  void place_all();
  void collect(size_t root, std::vector<bool>& seen);

  Document& document_;
  const Json& nodes_;
  std::vector<size_t> roots_;
  std::vector<Transform> world_;
  std::vector<size_t> mesh_nodes_;
  std::map<const Json*, std::vector<Transform>> joints_;  // By skin.
};

}  // namespace meshgauge::gltf
