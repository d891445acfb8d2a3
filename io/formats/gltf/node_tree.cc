#include "io/formats/gltf/node_tree.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/limits.h"
#include "io/formats/gltf/accessor.h"
#include "io/scene/scene.h"

namespace meshgauge::gltf {
namespace {

const Json& instancing_of(const Json& node) {
  return member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
}

Transform from_columns(const double* matrix) {
  return {vector_from(matrix), vector_from(matrix + 4), vector_from(matrix + 8), vector_from(matrix + 12)};
}

Transform from_parts(const double* translation, const double* rotation, const double* scale) {
  return Transform::from(vector_from(translation), vector_from(rotation), rotation[3], vector_from(scale));
}

Transform local_transform(const Json& node) {
  if (node.contains("matrix")) {
    const std::vector<double> matrix = numbers_of(node, "matrix", std::vector<double>(16));
    constexpr double kRounding = 1e-4;
    if (manhattan_length({matrix[3], matrix[7], matrix[11]}) + fabs(matrix[15] - 1) > kRounding) {
      throw invalid("the last row of a node's matrix is not 0 0 0 1; it may have been written row by row");
    }
    return from_columns(matrix.data());
  }
  return from_parts(numbers_of(node, "translation", {0, 0, 0}).data(),
                    numbers_of(node, "rotation", {0, 0, 0, 1}).data(),
                    numbers_of(node, "scale", {1, 1, 1}).data());
}

}  // namespace

NodeTree::NodeTree(Document& document)
    : document_(document), nodes_(document.list("nodes")), world_(nodes_.size()) {
  if (!nodes_.is_null() && !nodes_.is_array()) throw invalid("'nodes' is not a list");
  place_all();
  std::vector<bool> seen(nodes_.size());
  if (document.list("scenes").empty()) {
    for (const size_t root : roots_) collect(root, seen);
    return;
  }
  const Json& scene =
      document.item("scenes", document.list("scene").is_null() ? Json(0) : document.list("scene"));
  for (const Json& root : member(scene, "nodes")) collect(node_index(root), seen);
}

// A skinned mesh ignores its node's transform.
bool NodeTree::shows_mesh(size_t node) const {
  return nodes_[node].contains("mesh") &&
         (!scene::has_vanished(world_[node]) || nodes_[node].contains("skin"));
}

// Nodes must form trees. That also keeps a small file from describing exponentially many copies.
void NodeTree::place_all() {
  std::vector<bool> has_parent(nodes_.size());
  for (const Json& node : nodes_) {
    for (const Json& child : member(node, "children")) {
      if (has_parent[node_index(child)]) {
        throw invalid("node " + child.dump() + " has two parents or lies on a cycle");
      }
      has_parent[node_index(child)] = true;
    }
  }
  std::vector<std::pair<size_t, int>> placed;
  for (size_t node = 0; node < nodes_.size(); ++node) {
    if (has_parent[node]) continue;
    roots_.push_back(node);
    placed.emplace_back(node, 1);
  }
  for (size_t next = 0; next < placed.size(); ++next) {
    const auto [node, depth] = placed[next];
    check_limit(depth, limits::kNodeDepth, "levels of node depth");
    world_[node] = world_[node] * local_transform(nodes_[node]);
    for (const Json& child : member(nodes_[node], "children")) {
      world_[node_index(child)] = world_[node];
      placed.emplace_back(node_index(child), depth + 1);
    }
  }
  if (placed.size() < nodes_.size()) throw invalid("its nodes form a cycle");
}

void NodeTree::collect(size_t root, std::vector<bool>& seen) {
  for (std::vector<size_t> stack{root}; !stack.empty();) {
    const size_t node = stack.back();
    stack.pop_back();
    if (seen[node] || member(extension(nodes_[node], "KHR_node_visibility"), "visible") == false) continue;
    seen[node] = true;
    if (nodes_[node].contains("externalAsset")) {
      throw Error(ErrorCode::kUnsupported, "a node shows an external asset, which glTF 2.0 doesn't have");
    }
    if (shows_mesh(node)) mesh_nodes_.push_back(node);
    const size_t first_child = stack.size();
    for (const Json& child : member(nodes_[node], "children")) stack.push_back(node_index(child));
    std::ranges::reverse(std::span(stack).subspan(first_child));
  }
}

uint64_t NodeTree::instance_count(size_t node) const {
  const Json& attributes = instancing_of(nodes_[node]);
  return attributes.empty() ? 1 : checked_count(document_, attributes.front());
}

std::vector<Transform> NodeTree::placements(size_t node) const {
  const Json& attributes = instancing_of(nodes_[node]);
  if (attributes.empty()) return {world_[node]};
  const uint64_t count = instance_count(node);
  const auto column = [&](const char* name, const std::vector<double>& otherwise) {
    std::vector<double> values;
    if (attributes.contains(name)) {
      values = read_accessor(document_, attributes[name], otherwise.size());
    } else {
      for (uint64_t instance = 0; instance < count; ++instance) {
        values.insert(values.end(), otherwise.begin(), otherwise.end());
      }
    }
    if (values.size() != count * otherwise.size()) {
      throw invalid("the instancing attributes of a node differ in length");
    }
    return values;
  };
  const auto translations = column("TRANSLATION", {0, 0, 0});
  const auto rotations = column("ROTATION", {0, 0, 0, 1});
  const auto scales = column("SCALE", {1, 1, 1});
  std::vector<Transform> transforms(count);
  for (size_t index = 0; index < count; ++index) {
    transforms[index] =
        world_[node] * from_parts(&translations[3 * index], &rotations[4 * index], &scales[3 * index]);
  }
  std::erase_if(transforms, scene::has_vanished);
  return transforms;
}

Vec3 NodeTree::center() const {
  const Json& relative_to_center = member(document_.list("extensions"), "CESIUM_RTC");
  return vector_from(numbers_of(relative_to_center, "center", {0, 0, 0}).data());
}

const std::vector<Transform>& NodeTree::joints(const Json& skin_index) {
  const Json& skin = document_.item("skins", skin_index);
  const auto [entry, is_new] = joints_.try_emplace(&skin);
  std::vector<Transform>& transforms = entry->second;
  if (!is_new) return transforms;
  for (const Json& joint : member(skin, "joints")) transforms.push_back(world_[node_index(joint)]);
  if (skin.contains("inverseBindMatrices") && !transforms.empty()) {
    if (checked_count(document_, skin["inverseBindMatrices"]) < transforms.size()) {
      throw invalid("a skin has fewer matrices than joints");
    }
    // Small skins may share a long accessor.
    std::vector<uint32_t> needed(transforms.size());
    std::iota(needed.begin(), needed.end(), 0);
    const std::vector<double> matrices = read_accessor(document_, skin["inverseBindMatrices"], 16, needed);
    for (size_t joint = 0; joint < transforms.size(); ++joint) {
      transforms[joint] = transforms[joint] * from_columns(&matrices[16 * joint]);
    }
  }
  return transforms;
}

}  // namespace meshgauge::gltf
