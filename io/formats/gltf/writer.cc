// A node for each object, a mesh for each of its groups, and a primitive for each material in that.
#include <algorithm>
#include <deque>

#include "core/version.h"
#include "io/formats/gltf/glb_materials.h"
#include "io/text.h"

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

  // It starts a node, to which add() then adds.
  void start_node(const Naming& naming) {
    Json node{{"mesh", root_["meshes"].size()}};
    root_["meshes"].push_back(Json::object());
    if (naming.object != kNone) node["name"] = as_utf8(name_in(mesh_.info.objects, naming.object));
    if (naming.group != kNone)
      root_["meshes"].back()["name"] = as_utf8(name_in(mesh_.info.groups, naming.group));
    // glTF is in metres. Scaling the node, and not the numbers, spares them a rounding.
    const double unit = mesh_.info.unit.value_or(1);
    if (unit != 1) node["scale"] = {unit, unit, unit};
    if (origin_ != Vec3{}) node["translation"] = {origin_.x * unit, origin_.y * unit, origin_.z * unit};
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
    document.start_node({kNone, kNone, kNone});
    document.add(maker.of_cloud());
    return document.write(out);
  }
  std::map<Naming, std::vector<NamedRun>> by_naming;
  for (const NamedRun& run : mesh.runs()) by_naming[run.naming].push_back(run);
  const Naming* last = nullptr;
  for (const auto& [naming, runs] : by_naming) {
    if (last == nullptr || last->object != naming.object || last->group != naming.group) {
      document.start_node(naming);
    }
    last = &naming;
    for (GlbPrimitive& primitive : maker.of_runs(runs)) document.add(std::move(primitive));
  }
  return document.write(out) | content::kUnusedVertices |
         (mesh.has_vertex_colours() && mesh.has_face_colours() ? content::kColourBorders : 0);
}

}  // namespace meshgauge
