// A node and a mesh for each group of each object, and a primitive for each material in that. Instances share
// meshes.
#include <algorithm>
#include <deque>

#include "core/version.h"
#include "io/formats/gltf/glb_materials.h"
#include "io/text.h"
#include "io/write/instances.h"

namespace meshgauge {
namespace {

using Json = nlohmann::json;

constexpr int kFloat = 5126;
constexpr int kUnsignedInt = 5125;
constexpr int kVertexBuffer = 34962;
constexpr int kIndexBuffer = 34963;
constexpr int kPointsMode = 0;

class GlbDocument {
 public:
  GlbDocument(const OutgoingMesh& mesh, const PrimitiveMaker& maker, Vec3 origin)
      : mesh_(mesh), origin_(origin) {
    root_["asset"] = {{"version", "2.0"}, {"generator", "meshgauge " + std::string(kVersion)}};
    root_["scene"] = 0;
    lost_ |= write_glb_materials(mesh, maker, glb_);
  }

  // add() then adds to it. Returns its number.
  size_t start_mesh(uint32_t group) {
    root_["meshes"].push_back(Json::object());
    if (group != kNone) root_["meshes"].back()["name"] = as_utf8(name_in(mesh_.info.groups, group));
    return root_["meshes"].size() - 1;
  }

  void add_node(uint32_t object, size_t mesh, const Instances::Copy* copy = nullptr) {
    Json node{{"mesh", mesh}};
    if (object != kNone) node["name"] = as_utf8(name_in(mesh_.info.objects, object));
    // glTF is in metres. Scaling the node, and not the numbers, spares them a rounding.
    const double unit = mesh_.info.unit.value_or(1);
    if (copy != nullptr) {
      const auto [x, y, z, origin] = copy->transform;
      for (const Vec3 column : {x, y, z, origin + origin_}) {
        for (const double value : {column.x * unit, column.y * unit, column.z * unit, 0.0})
          node["matrix"].push_back(value);
      }
      node["matrix"].back() = 1.0;
    } else {
      if (unit != 1) node["scale"] = {unit, unit, unit};
      if (origin_ != Vec3{}) node["translation"] = {origin_.x * unit, origin_.y * unit, origin_.z * unit};
    }
    root_["scenes"][0]["nodes"].push_back(root_["nodes"].size());
    root_["nodes"].push_back(std::move(node));
  }

  void add(GlbPrimitive made) {
    const GlbPrimitive& primitive = primitives_.emplace_back(std::move(made));
    Json description;
    Json& attributes = description["attributes"];
    attributes["POSITION"] = add_accessor(primitive.positions, "VEC3");
    add_bounds(primitive.positions, root_["accessors"].back());
    if (!primitive.normals.empty()) attributes["NORMAL"] = add_accessor(primitive.normals, "VEC3");
    if (!primitive.texcoords.empty()) attributes["TEXCOORD_0"] = add_accessor(primitive.texcoords, "VEC2");
    if (!primitive.second_texcoords.empty())
      attributes["TEXCOORD_1"] = add_accessor(primitive.second_texcoords, "VEC2");
    if (!primitive.colours.empty()) attributes["COLOR_0"] = add_accessor(primitive.colours, "VEC4");
    if (primitive.indices.empty()) {
      description["mode"] = kPointsMode;
    } else {
      description["indices"] = add_accessor(primitive.indices, "SCALAR");
    }
    if (primitive.material != kNone) description["material"] = primitive.material;
    if (primitive.material == kNone && !primitive.colours.empty())
      description["material"] = material_under(primitive.colours);
    root_["meshes"].back()["primitives"].push_back(std::move(description));
    if (!primitive.normals.empty()) lost_ &= ~content::kNormals;
    if (!primitive.texcoords.empty()) lost_ &= ~content::kUvs;
  }

  Contents write(PieceWriter& out) {
    glb_.write(out);
    return lost_;
  }

 private:
  template <class Element>
  size_t add_accessor(const std::vector<Element>& elements, const char* type) {
    constexpr bool kAreIndices = std::is_integral_v<Element>;
    const size_t view =
        glb_.add_view({reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)});
    root_["bufferViews"][view]["target"] = kAreIndices ? kIndexBuffer : kVertexBuffer;
    root_["accessors"].push_back({{"bufferView", view},
                                  {"componentType", kAreIndices ? kUnsignedInt : kFloat},
                                  {"count", elements.size()},
                                  {"type", type}});
    return root_["accessors"].size() - 1;
  }

  static void add_bounds(std::span<const FloatVector> positions, Json& accessor) {
    Box box;
    for (const FloatVector& position : positions) box.add(vector_from(position.data()));
    accessor["min"] = {box.min.x, box.min.y, box.min.z};
    accessor["max"] = {box.max.x, box.max.y, box.max.z};
  }

  // Without one, a viewer shows the colours of vertices on bare metal, and ignores their alpha.
  size_t material_under(std::span<const std::array<float, 4>> colours) {
    const bool blends = std::ranges::any_of(colours, [](const auto& colour) { return colour[3] < 1; });
    const auto [entry, is_new] = plain_materials_.try_emplace(blends, root_["materials"].size());
    if (is_new) {
      root_["materials"].push_back(
          {{"pbrMetallicRoughness", {{"metallicFactor", 0}}}, {"alphaMode", blends ? "BLEND" : "OPAQUE"}});
    }
    return entry->second;
  }

  const OutgoingMesh& mesh_;
  Vec3 origin_;
  GlbBuilder glb_;
  Json& root_ = glb_.root;
  std::deque<GlbPrimitive> primitives_;  // The builder refers to their bytes.
  std::map<bool, size_t> plain_materials_;
  Contents lost_ = content::kNormals | content::kUvs;
};

}  // namespace

Contents write_glb(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out) {
  PrimitiveMaker maker(mesh);
  GlbDocument document(mesh, maker, options.origin);
  if (mesh.mesh.triangles.empty()) {
    document.add_node(kNone, document.start_mesh(kNone));
    document.add(maker.of_cloud());
    return document.write(out);
  }
  // By instance, object and group, and then by material. An original comes before its copies.
  const Instances instances(mesh, true);
  std::map<std::array<uint32_t, 3>, std::map<uint32_t, std::vector<NamedRun>>> nodes;
  for (const auto& [run, instance] : instances.runs())
    nodes[{instance, run.naming.object, run.naming.group}][run.naming.material].push_back(run);
  std::map<std::pair<uint32_t, uint32_t>, size_t> meshes;  // By instance and group.
  for (const auto& [key, by_material] : nodes) {
    const auto [instance, object, group] = key;
    if (const Instances::Copy* copy = instances.copy(instance)) {
      document.add_node(object, meshes.at({copy->original, group}), copy);
      continue;
    }
    document.add_node(object, meshes[{instance, group}] = document.start_mesh(group));
    for (const auto& [material, runs] : by_material) {
      for (GlbPrimitive& primitive : maker.of_runs(runs)) document.add(std::move(primitive));
    }
  }
  return document.write(out) | instances.lost() | content::kUnusedVertices |
         (mesh.has_vertex_colours() && mesh.has_face_colours() ? content::kColourBorders : 0);
}

}  // namespace meshgauge
