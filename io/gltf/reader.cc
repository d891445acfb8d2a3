// Flattens a glTF's default scene, as a viewer shows it before any animation, into one mesh.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/limits.h"
#include "io/gltf/accessor.h"
#include "io/gltf/materials.h"
#include "io/gltf/pose.h"
#include "io/gltf/scene.h"
#include "io/head.h"
#include "io/readers.h"
#include "io/text.h"

namespace meshgauge {
namespace gltf {
namespace {

// A primitive's arrays in its node's pose.
struct PosedArrays {
  std::vector<double> positions;
  std::vector<double> normals;
  bool has_integer_normals;  // Those are too coarse to be of unit length.
  TexcoordRange texcoord_range;
  std::vector<Rgba> colours;
};

// A mesh as one node shows it.
struct MeshAtNode {
  const Json& node;
  const Json& mesh_index;
  std::optional<size_t> node_index;
};

class Flattener {
 public:
  Flattener(const Input& input, bool keep_colours)
      : document_(input, mesh_.info), scene_(document_), keep_colours_(keep_colours) {}

  HostMesh read() {
    material_names_ = name_materials(document_, mesh_.info);
    if (keep_colours_) colour_materials(document_, material_names_, mesh_.info);
    for (const Json& mesh : document_.list("meshes")) {
      for (const Json& primitive : member(mesh, "primitives")) ++position_users_[positions_of(primitive)];
    }
    std::vector<MeshAtNode> uses;
    for (const size_t index : scene_.mesh_nodes()) {
      const Json& node = document_.list("nodes")[index];
      uses.push_back({node, node["mesh"], index});
    }
    Json loose_nodes = Json::array();
    for (size_t mesh = 0, count = is_library() ? document_.list("meshes").size() : 0; mesh < count; ++mesh) {
      loose_nodes.push_back({{"mesh", mesh}});
    }
    for (const Json& node : loose_nodes) uses.push_back({node, node["mesh"], std::nullopt});
    if (uses.empty() && !document_.list("meshes").empty()) {
      throw Error(ErrorCode::kEmpty, "the glTF's default scene is empty: it shows none of the file's meshes");
    }

    find_overlapping_positions(uses);
    check_size(uses);
    for (const MeshAtNode& use : uses) add(use);
    if (const Vec3 center = scene_.center(); center != Vec3{}) {
      for (Vec3& position : mesh_.positions) position += center;
    }
    if (!mesh_.texcoords.empty()) mesh_.triangle_texcoords.resize(mesh_.triangles.size(), kNoIndices);
    if (!mesh_.normals.empty()) mesh_.triangle_normals.resize(mesh_.triangles.size(), kNoIndices);
    std::vector<Rgba>& colours = mesh_.info.colours.of_file_vertices;
    if (!colours.empty()) colours.resize(mesh_.positions.size());
    finish_mesh(mesh_);
    return std::move(mesh_);
  }

 private:
  // Whether the file only holds meshes, for others to place.
  bool is_library() const {
    const Json& nodes = document_.list("nodes");
    return nodes.empty() ||
           (document_.list("scenes").empty() &&
            std::ranges::none_of(nodes, [](const Json& node) { return node.contains("mesh"); }));
  }

  static const Json& positions_of(const Json& primitive) {
    return member(member(primitive, "attributes"), "POSITION");
  }
  bool shares_vertices(const Json& primitive) const {
    return position_users_.at(positions_of(primitive)) > 1 ||
           overlapping_positions_.contains(positions_of(primitive));
  }

  // Some exporters give each primitive an accessor of its own over one pool of vertices.
  void find_overlapping_positions(const std::vector<MeshAtNode>& uses) {
    std::set<const Json*> meshes;
    std::multimap<const char*, std::pair<size_t, const Json*>> by_start;
    for (const MeshAtNode& use : uses) {
      if (!meshes.insert(&primitives_of(use)).second) continue;
      for (const Json& primitive : primitives_of(use)) {
        const Json& accessor = positions_of(primitive);
        if (accessor.is_null() || is_compressed(primitive)) continue;
        const std::string_view bytes = stored_bytes(document_, accessor);
        if (!bytes.empty()) by_start.insert({bytes.data(), {bytes.size(), &accessor}});
      }
    }
    const char* farthest_end = nullptr;
    const Json* farthest = nullptr;
    for (const auto& [start, entry] : by_start) {
      const auto [size, accessor] = entry;
      if (std::less()(start, farthest_end)) {
        overlapping_positions_.insert(*farthest);
        overlapping_positions_.insert(*accessor);
      }
      if (std::less()(farthest_end, start + size)) {
        farthest_end = start + size;
        farthest = accessor;
      }
    }
  }

  const Json& primitives_of(const MeshAtNode& use) const {
    return member(document_.item("meshes", use.mesh_index), "primitives");
  }

  void check_size(const std::vector<MeshAtNode>& uses) {
    std::map<const Json*, std::pair<double, double>> mesh_sizes;
    double vertices = 0;
    double triangles = 0;
    for (const MeshAtNode& use : uses) {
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
      const auto copies = static_cast<double>(use.node_index ? scene_.instance_count(*use.node_index) : 1);
      vertices += copies * std::max(mesh_vertices, 1.0);
      triangles += copies * mesh_triangles;
    }
    check_limit(static_cast<uint64_t>(std::min(triangles, 1e18)), limits::kInstancedElements,
                "instanced triangles");
    check_limit(static_cast<uint64_t>(std::min(vertices, 1e18)), limits::kInstancedElements,
                "instanced vertices");
  }

  void add(const MeshAtNode& use) {
    const Json& mesh = document_.item("meshes", use.mesh_index);
    const std::string mesh_name = name_or(mesh, "mesh_" + use.mesh_index.dump());
    mesh_.info.groups.begin(mesh_name, mesh_.triangles.size());
    mesh_.info.objects.begin(
        use.node_index ? name_or(use.node, fmt::format("node_{}", *use.node_index)) : mesh_name,
        mesh_.triangles.size());
    const std::vector<Transform> placements =
        use.node_index ? scene_.placements(*use.node_index) : std::vector<Transform>(1);
    const std::vector<Transform> no_joints;
    const std::vector<Transform>& joints =
        use.node.contains("skin") ? scene_.joints(use.node["skin"]) : no_joints;
    const Json& weights = use.node.contains("weights") ? use.node["weights"] : member(mesh, "weights");
    for (const Json& description : primitives_of(use)) {
      Primitive& primitive =
          primitives_.try_emplace(&description, document_, description, shares_vertices(description))
              .first->second;
      mesh_.info.materials.begin(material_name(description), mesh_.triangles.size());
      Warnings& warnings = mesh_.info.warnings;
      const PosedArrays posed{morphed(primitive, weights, "POSITION"), morphed(primitive, weights, "NORMAL"),
                              holds_integers(document_, description, "NORMAL"),
                              texcoord_range(document_, description, warnings),
                              keep_colours_ ? vertex_colours(document_, primitive) : std::vector<Rgba>()};
      // A skinned mesh follows its joints, and ignores its node's transform.
      if (const std::vector<Transform> skinning = blend_joints(primitive, joints, warnings);
          !skinning.empty()) {
        if (placements.size() != 1) {
          throw Error(ErrorCode::kUnsupported, "instances of a skinned mesh are not supported");
        }
        append(primitive, posed, placements[0].mirrors(), [&](size_t vertex) { return skinning[vertex]; });
        continue;
      }
      for (const Transform& placement : placements) {
        append(primitive, posed, placement.mirrors(), [&](size_t) { return placement; });
      }
    }
  }

  std::string material_name(const Json& primitive) const {
    if (!primitive.contains("material")) return "";
    return material_names_[document_.checked_index("materials", primitive["material"])];
  }

  template <class TransformOf>
  void append(Primitive& primitive, const PosedArrays& posed, bool mirrored,
              const TransformOf& transform_of) {
    const std::vector<double>& normals = posed.normals;
    const auto [offset, scale] = posed.texcoord_range;
    const std::vector<double>& texcoords = primitive.attribute("TEXCOORD_0", 2);
    const auto index_from = [&](HostBuffer<Triangle>& layer, size_t first_element) {
      const auto base = static_cast<uint32_t>(first_element);
      layer.resize(mesh_.triangles.size(), kNoIndices);
      // A mirror turns the winding over, and the standard turns it back.
      for (const auto [a, b, c] : primitive.triangles) {
        layer.push_back({base + a, base + (mirrored ? c : b), base + (mirrored ? b : c)});
      }
    };
    if (!texcoords.empty()) index_from(mesh_.triangle_texcoords, mesh_.texcoords.size());
    if (!normals.empty()) index_from(mesh_.triangle_normals, mesh_.normals.size());
    index_from(mesh_.triangles, mesh_.positions.size());
    if (std::vector<Rgba>& colours = mesh_.info.colours.of_file_vertices; !posed.colours.empty()) {
      colours.resize(mesh_.positions.size());
      colours.insert(colours.end(), posed.colours.begin(), posed.colours.end());
    }
    for (size_t vertex = 0; vertex < primitive.vertex_count(); ++vertex) {
      const Transform transform = transform_of(vertex);
      mesh_.positions.push_back(transform.point(vector_from(&posed.positions[3 * vertex])));
      if (!normals.empty()) {
        const Vec3 normal = vector_from(&normals[3 * vertex]);
        mesh_.normals.push_back(transform.normal(posed.has_integer_normals ? normalized(normal) : normal));
      }
      // glTF's v runs down the image, and that of the other formats up.
      if (!texcoords.empty()) {
        mesh_.texcoords.push_back({offset.x + scale.x * texcoords[2 * vertex],
                                   1 - (offset.y + scale.y * texcoords[2 * vertex + 1])});
      }
    }
    mesh_.info.faces += primitive.triangles.size();
    mesh_.info.lines += primitive.lines;
    mesh_.info.points += primitive.points;
    // Draco data can hold more than its accessors claimed.
    check_limit(std::max(mesh_.triangles.size(), mesh_.positions.size()), limits::kInstancedElements,
                "instanced triangles or vertices");
  }

  HostMesh mesh_;
  Document document_;
  Scene scene_;
  bool keep_colours_;
  std::vector<std::string> material_names_;
  std::map<Json, size_t> position_users_;  // How many primitives name each accessor.
  std::set<Json> overlapping_positions_;
  std::map<const Json*, Primitive> primitives_;
};

bool is_json_object(std::string_view head) {
  head = trim_front(head);
  return head.starts_with('{') && trim_front(head.substr(1)).find_first_of("\"}") == 0;
}

HostMesh read(const Input& input, const ReadOptions& options, Workers& /*workers*/) {
  try {
    return Flattener(input, options.keep_colours).read();
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw invalid(printable(message.substr(message.find(' ') + 1, 120)));
  }
}

}  // namespace
}  // namespace gltf

constexpr Format kGltfFormat{
    .name = "gltf",
    .title = "glTF",
    .extensions = ".gltf .glb ",
    .welds_by_default = true,  // It splits vertices at every seam.
    .has_side_files = true,
    .unit = 1,
    .density = 2,
    .recognises =
        [](std::string_view head) { return head.starts_with("glTF") || gltf::is_json_object(head); },
    .read = gltf::read};

}  // namespace meshgauge
