#include "io/formats/gltf/scene_instances.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/limits.h"
#include "io/formats/gltf/accessor.h"
#include "io/formats/gltf/materials.h"
#include "io/formats/gltf/motion.h"
#include "io/scene/scene.h"

namespace meshgauge::gltf {
namespace {

const Json& positions_of(const Json& primitive) { return attribute_of(primitive, "POSITION"); }

}  // namespace

SceneInstances::SceneInstances(const Input& input, const ReadOptions& options, MeshInfo& info)
    : info_(info),
      document_(input, options, info),
      tree_(document_),
      material_names_(name_materials(document_, info)) {
  if (options.keep_colours) {
    document_.note_images();
    note_unread();
    info.blends_linearly = true;
  }
  for (const Json& mesh : document_.list("meshes")) {
    for (const Json& primitive : member(mesh, "primitives")) ++position_users_[positions_of(primitive)];
  }
  for (const size_t index : tree_.mesh_nodes()) {
    const Json& node = document_.list("nodes")[index];
    uses_.push_back({node, node["mesh"], index});
  }
  for (size_t mesh = 0, count = is_library() ? document_.list("meshes").size() : 0; mesh < count; ++mesh) {
    loose_nodes_.push_back({{"mesh", mesh}});
  }
  for (const Json& node : loose_nodes_) uses_.push_back({node, node["mesh"], std::nullopt});
  if (uses_.empty() && !document_.list("meshes").empty()) {
    throw Error(ErrorCode::kEmpty, "the glTF's default scene is empty: it shows none of the file's meshes");
  }
  find_overlapping_positions();
  check_size();
  if (options.reads_asset()) describe_asset();
  if (options.keep_colours) info.asset->motion_checksum = checksum_of_motion(document_);
}

void SceneInstances::describe_asset() {
  AssetFacts& asset = info_.asset.emplace(AssetFacts{.nodes = document_.list("nodes").size(),
                                                     .skins = document_.list("skins").size(),
                                                     .animations = document_.list("animations").size()});
  for (const Json& node : document_.list("nodes"))
    asset.node_names.insert(scene::as_label(name_or(node, "")));
  std::set<Json> joints;
  for (const Json& skin : document_.list("skins"))
    joints.insert(member(skin, "joints").begin(), member(skin, "joints").end());
  asset.joints = joints.size();
  std::set<const Json*> meshes;
  std::set<Json> positions;
  std::set<std::string> materials{""};
  for (const MeshAtNode& use : uses_) {
    const Json& primitives = primitives_of(use);
    const uint64_t copies = use.node_index ? tree_.instance_count(*use.node_index) : 1;
    asset.instances += copies;
    asset.primitives += copies * primitives.size();
    if (!meshes.insert(&primitives).second) continue;
    size_t targets = 0;
    for (const Json& primitive : primitives) {
      targets = greater(targets, member(primitive, "targets").size());
      if (const Json& accessor = positions_of(primitive);
          !accessor.is_null() && positions.insert(accessor).second)
        asset.stored_vertices += whole_member(document_.item("accessors", accessor), "count", 0);
      if (const std::string name = material_name(primitive); materials.insert(name).second)
        describe_material(document_, primitive, name, info_);
    }
    asset.morph_targets += targets;
  }
}

void SceneInstances::note_unread() {
  for (const char* list : {"animations", "skins", "cameras"}) {
    if (!document_.list(list).empty()) info_.unread.insert(list);
  }
  const auto has_mesh = [](const Json& node) { return node.contains("mesh"); };
  if (std::ranges::count_if(document_.list("nodes"), has_mesh) > std::ssize(tree_.mesh_nodes())) {
    info_.unread.insert(scene::kHiddenParts);
  }
  for (const Json& mesh : document_.list("meshes")) {
    for (const Json& primitive : member(mesh, "primitives")) {
      if (!member(primitive, "targets").empty()) info_.unread.insert("morph targets");
    }
  }
}

// Whether the file only holds meshes, for others to place.
bool SceneInstances::is_library() const {
  const Json& nodes = document_.list("nodes");
  return nodes.empty() ||
         (document_.list("scenes").empty() &&
          std::ranges::none_of(nodes, [](const Json& node) { return node.contains("mesh"); }));
}

bool SceneInstances::shares_vertices(const Json& primitive) const {
  return position_users_.at(positions_of(primitive)) > 1 ||
         overlapping_positions_.contains(positions_of(primitive));
}

const Json& SceneInstances::primitives_of(const MeshAtNode& use) const {
  return member(document_.item("meshes", use.mesh_index), "primitives");
}

std::string SceneInstances::material_name(const Json& primitive) const {
  if (!primitive.contains("material")) return "";
  return material_names_[document_.checked_index("materials", primitive["material"])];
}

// Some exporters give each primitive an accessor of its own over one pool of vertices.
void SceneInstances::find_overlapping_positions() {
  using Byte = std::pair<const Buffer*, uint64_t>;
  std::set<const Json*> meshes;
  std::multimap<Byte, std::pair<Byte, const Json*>> by_start;
  for (const MeshAtNode& use : uses_) {
    if (!meshes.insert(&primitives_of(use)).second) continue;
    for (const Json& primitive : primitives_of(use)) {
      const Json& accessor = positions_of(primitive);
      if (accessor.is_null() || is_compressed(primitive)) continue;
      const std::optional<Place> place = place_of(document_, accessor);
      if (place && place->run.count > 0) {
        by_start.insert({{place->buffer, place->run.offset}, {{place->buffer, place->end()}, &accessor}});
      }
    }
  }
  Byte farthest_end;
  const Json* farthest = nullptr;
  for (const auto& [start, entry] : by_start) {
    const auto [end, accessor] = entry;
    if (start < farthest_end) {
      overlapping_positions_.insert(*farthest);
      overlapping_positions_.insert(*accessor);
    }
    if (farthest_end < end) {
      farthest_end = end;
      farthest = accessor;
    }
  }
}

void SceneInstances::check_size() {
  std::map<const Json*, std::pair<double, double>> mesh_sizes;
  double vertices = 0;
  double triangles = 0;
  for (const MeshAtNode& use : uses_) {
    const auto [entry, is_new] = mesh_sizes.try_emplace(&primitives_of(use));
    auto& [mesh_vertices, mesh_triangles] = entry->second;
    if (is_new) {
      for (const Json& primitive : primitives_of(use)) {
        const PrimitiveSize size = size_of_primitive(document_, primitive, shares_vertices(primitive));
        mesh_vertices +=
            static_cast<double>(std::max<uint64_t>(size.vertices, 1));  // Even an empty one takes time.
        mesh_triangles += static_cast<double>(size.triangles);
      }
    }
    const auto copies = static_cast<double>(use.node_index ? tree_.instance_count(*use.node_index) : 1);
    vertices += copies * std::max(mesh_vertices, 1.0);
    triangles += copies * mesh_triangles;
  }
  check_limit(static_cast<uint64_t>(std::min(triangles, 1e18)), limits::kInstancedElements,
              "instanced triangles");
  check_limit(static_cast<uint64_t>(std::min(vertices, 1e18)), limits::kInstancedElements,
              "instanced vertices");
}

void SceneInstances::for_each_mesh(const std::function<void(ShownMesh)>& add) {
  const std::vector<Transform> no_joints;
  std::map<const Json*, const MeshAtNode*> last_uses;
  for (const MeshAtNode& use : uses_) last_uses[&primitives_of(use)] = &use;
  for (const MeshAtNode& use : uses_) {
    const Json& mesh = document_.item("meshes", use.mesh_index);
    const std::string mesh_name = name_or(mesh, "mesh_" + use.mesh_index.dump());
    add({.object = use.node_index ? name_or(use.node, fmt::format("node_{}", *use.node_index)) : mesh_name,
         .group = mesh_name,
         .primitives = primitives_of(use),
         .placements = use.node_index ? tree_.placements(*use.node_index) : std::vector<Transform>(1),
         .joints = use.node.contains("skin") ? tree_.joints(use.node["skin"]) : no_joints,
         .weights = use.node.contains("weights") ? use.node["weights"] : member(mesh, "weights"),
         .is_shown_again = last_uses.at(&primitives_of(use)) != &use});
  }
}

}  // namespace meshgauge::gltf
