// Flattens a glTF's default scene, as a viewer shows it before any animation, into one mesh.
#include <set>

#include "core/limits.h"
#include "io/gltf/accessor.h"
#include "io/gltf/primitive.h"
#include "io/gltf/scene.h"
#include "io/readers.h"
#include "io/scalar.h"
#include "io/text.h"

namespace meshgauge {
namespace gltf {
namespace {

Vec3 vector_at(const std::vector<double>& values, size_t index) {
  return {values[3 * index], values[3 * index + 1], values[3 * index + 2]};
}

std::string name_or(const Json& item, const std::string& otherwise) {
  const Json& name = member(item, "name");
  return name.is_string() && !name.get_ref<const std::string&>().empty() ? name.get<std::string>()
                                                                         : otherwise;
}

// A mesh as one node shows it.
struct Use {
  const Json& node;
  const Json& mesh_index;
  std::optional<size_t> node_index;
};

class Flattener {
 public:
  explicit Flattener(const Input& input) : document_(input), scene_(document_) {}

  HostMesh read() {
    name_materials();
    std::vector<Use> uses;
    for (const size_t index : scene_.mesh_nodes()) {
      const Json& node = document_.list("nodes")[index];
      uses.push_back({node, node["mesh"], index});
    }
    // A file without nodes is a library of meshes.
    Json loose_nodes = Json::array();
    for (size_t mesh = 0; document_.list("nodes").empty() && mesh < document_.list("meshes").size(); ++mesh) {
      loose_nodes.push_back({{"mesh", mesh}});
    }
    for (const Json& node : loose_nodes) uses.push_back({node, node["mesh"], std::nullopt});

    check_size(uses);
    for (const Use& use : uses) add(use);
    if (!mesh_.texcoords.empty()) mesh_.triangle_texcoords.resize(mesh_.triangles.size(), kNoIndices);
    if (!mesh_.normals.empty()) mesh_.triangle_normals.resize(mesh_.triangles.size(), kNoIndices);
    finish_mesh(mesh_);
    return std::move(mesh_);
  }

 private:
  // Materials are told apart by name, so each gets one of its own.
  void name_materials() {
    std::set<std::string> taken;
    for (const Json& material : document_.list("materials")) {
      const std::string number = std::to_string(material_names_.size());
      std::string name = name_or(material, "material_" + number);
      while (!taken.insert(name).second) name += "_" + number;
      material_names_.push_back(name);
      const Json& factor = member(material, "emissiveFactor");
      if (factor.size() != 3) continue;
      const Json& strength =
          member(extension(material, "KHR_materials_emissive_strength"), "emissiveStrength");
      const Vec3 emission =
          vector_at(factor.get<std::vector<double>>(), 0) * (strength.is_null() ? 1 : strength.get<double>());
      if (emission != Vec3{} && is_in_range(emission) &&
          std::min({emission.x, emission.y, emission.z}) >= 0) {
        mesh_.info.emissions[name] = emission;
      }
    }
  }

  const Json& primitives_of(const Use& use) const {
    return member(document_.item("meshes", use.mesh_index), "primitives");
  }

  void check_size(const std::vector<Use>& uses) {
    std::map<const Json*, std::pair<double, double>> mesh_sizes;
    double vertices = 0;
    double triangles = 0;
    for (const Use& use : uses) {
      const auto [entry, is_new] = mesh_sizes.try_emplace(&primitives_of(use));
      auto& [mesh_vertices, mesh_triangles] = entry->second;
      if (is_new) {
        for (const Json& primitive : primitives_of(use)) {
          const PrimitiveSize size = size_of_primitive(document_, primitive);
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

  void add(const Use& use) {
    const Json& mesh = document_.item("meshes", use.mesh_index);
    const std::string mesh_name = name_or(mesh, "mesh_" + use.mesh_index.dump());
    mesh_.info.groups.begin(mesh_name, mesh_.triangles.size());
    mesh_.info.objects.begin(
        use.node_index ? name_or(use.node, "node_" + std::to_string(*use.node_index)) : mesh_name,
        mesh_.triangles.size());
    const std::vector<Transform> placements =
        use.node_index ? scene_.placements(*use.node_index) : std::vector<Transform>(1);
    const std::vector<Transform> joints =
        use.node.contains("skin") ? scene_.joints(use.node["skin"]) : std::vector<Transform>();
    const Json& weights = use.node.contains("weights") ? use.node["weights"] : member(mesh, "weights");
    for (const Json& description : primitives_of(use)) {
      Primitive& primitive = primitives_.try_emplace(&description, document_, description).first->second;
      mesh_.info.materials.begin(material_name(description), mesh_.triangles.size());
      const auto positions = morphed(primitive, description, weights, "POSITION");
      const auto normals = morphed(primitive, description, weights, "NORMAL");
      // A skinned mesh follows its joints, and ignores its node's transform.
      if (const std::vector<Transform> skinning = blend_joints(primitive, joints); !skinning.empty()) {
        append(primitive, positions, normals, placements.at(0).mirrors(),
               [&](size_t vertex) { return skinning[vertex]; });
        continue;
      }
      for (const Transform& placement : placements) {
        append(primitive, positions, normals, placement.mirrors(), [&](size_t) { return placement; });
      }
    }
  }

  std::string material_name(const Json& primitive) const {
    if (!primitive.contains("material")) return "";
    document_.item("materials", primitive["material"]);
    return material_names_[whole_number(primitive["material"], "material")];
  }

  std::vector<double> morphed(Primitive& primitive, const Json& description, const Json& weights,
                              const char* name) {
    std::vector<double> values = primitive.attribute(name, 3);
    const Json& targets = member(description, "targets");
    for (size_t target = 0; !values.empty() && target < std::min(targets.size(), weights.size()); ++target) {
      const auto weight = weights.at(target).get<double>();
      const Json& accessor = member(targets.at(target), name);
      if (weight == 0 || accessor.is_null()) continue;
      const std::vector<double> offsets = read_accessor(document_, accessor, 3);
      if (offsets.size() != values.size()) {
        throw invalid("a morph target doesn't have one value for each vertex");
      }
      for (size_t index = 0; index < values.size(); ++index) values[index] += weight * offsets[index];
    }
    return values;
  }

  // One transform for each vertex; none if the primitive isn't skinned.
  static std::vector<Transform> blend_joints(Primitive& primitive, const std::vector<Transform>& joints) {
    std::vector<Transform> blends;
    for (int set = 0; !joints.empty(); ++set) {
      const std::vector<double>& numbers = primitive.attribute("JOINTS_" + std::to_string(set), 4);
      const std::vector<double>& weights = primitive.attribute("WEIGHTS_" + std::to_string(set), 4);
      if (numbers.empty() || weights.empty()) break;
      blends.resize(primitive.vertex_count(), {{}, {}, {}, {}});
      for (size_t entry = 0; entry < numbers.size(); ++entry) {
        const double weight = weights[entry];
        if (weight == 0) continue;
        const uint32_t number = as_index(numbers[entry], joints.size());
        if (number == kNone) {
          throw Error(ErrorCode::kBadIndex, "a vertex has a joint index that is out of range");
        }
        const Transform& joint = joints[number];
        Transform& blend = blends[entry / 4];
        blend = {blend.x + joint.x * weight, blend.y + joint.y * weight, blend.z + joint.z * weight,
                 blend.origin + joint.origin * weight};
      }
    }
    return blends;
  }

  template <class TransformOf>
  void append(Primitive& primitive, const std::vector<double>& positions, const std::vector<double>& normals,
              bool mirrored, const TransformOf& transform_of) {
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
    for (size_t vertex = 0; vertex < primitive.vertex_count(); ++vertex) {
      const Transform transform = transform_of(vertex);
      mesh_.positions.push_back(transform.point(vector_at(positions, vertex)));
      if (!normals.empty()) mesh_.normals.push_back(transform.normal(vector_at(normals, vertex)));
      // glTF's v runs down the image, and that of the other formats up.
      if (!texcoords.empty()) {
        mesh_.texcoords.push_back({texcoords[2 * vertex], 1 - texcoords[2 * vertex + 1]});
      }
    }
    mesh_.info.faces += primitive.triangles.size();
    mesh_.info.lines += primitive.lines;
    mesh_.info.points += primitive.points;
    // Draco data can hold more than its accessors claimed.
    check_limit(std::max(mesh_.triangles.size(), mesh_.positions.size()), limits::kInstancedElements,
                "instanced triangles or vertices");
  }

  Document document_;
  Scene scene_;
  std::vector<std::string> material_names_;
  std::map<const Json*, Primitive> primitives_;
  HostMesh mesh_;
};

}  // namespace
}  // namespace gltf

HostMesh read_gltf(const Input& input) {
  try {
    return gltf::Flattener(input).read();
  } catch (const gltf::Json::exception& error) {
    const std::string_view message = error.what();
    throw gltf::invalid(printable(message.substr(message.find(' ') + 1, 120)));
  }
}

}  // namespace meshgauge
