// A node for each object, a mesh for each of its groups, and a primitive for each material in that.
#include <algorithm>
#include <deque>

#include "core/version.h"
#include "io/formats/gltf/glb_primitive.h"
#include "io/json_library.h"
#include "io/text.h"

namespace meshgauge {
namespace {

using Json = nlohmann::json;

constexpr int kFloat = 5126;
constexpr int kUnsignedInt = 5125;
constexpr int kVertexBuffer = 34962;
constexpr int kIndexBuffer = 34963;
constexpr int kPointsMode = 0;
constexpr const char* kStrength = "KHR_materials_emissive_strength";

// Every element is a multiple of four bytes long, so all views are aligned as they must be.
class GlbDocument {
 public:
  GlbDocument(const OutgoingMesh& mesh, const PrimitiveMaker& maker, Vec3 origin)
      : mesh_(mesh), origin_(origin) {
    root_["asset"] = {{"version", "2.0"}, {"generator", "meshgauge " + std::string(kVersion)}};
    root_["scene"] = 0;
    for (uint32_t number = 0; number < mesh.info.materials.names().size(); ++number)
      add_material(number, maker);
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
    if (!primitive.colours.empty()) attributes["COLOR_0"] = add_accessor(primitive.colours, "VEC4");
    if (primitive.indices.empty()) {
      description["mode"] = kPointsMode;
    } else {
      description["indices"] = add_accessor(primitive.indices, "SCALAR");
    }
    if (primitive.material != kNone) description["material"] = primitive.material;
    root_["meshes"].back()["primitives"].push_back(std::move(description));
    if (!primitive.normals.empty()) lost_ &= ~content::kNormals;
    if (!primitive.texcoords.empty()) lost_ &= ~content::kUvs;
  }

  Contents write(PieceWriter& out) {
    constexpr uint64_t kHeaderBytes = 28;
    root_["buffers"][0]["byteLength"] = bytes_;
    std::string text = root_.dump();
    text.resize(divide_up(text.size(), 4) * 4, ' ');
    const uint64_t total = kHeaderBytes + text.size() + bytes_;
    check_limit(total, UINT32_MAX, "bytes as a GLB");
    std::string head = "glTF";
    append_binary(head, std::array{2U, static_cast<uint32_t>(total), static_cast<uint32_t>(text.size())});
    append_binary(head.append("JSON").append(text), static_cast<uint32_t>(bytes_));
    out.write(head.append("BIN\0", 4));
    for (const std::string_view view : views_) out.write(view);
    return lost_;
  }

 private:
  template <class Element>
  size_t add_accessor(const std::vector<Element>& elements, const char* type) {
    constexpr bool kAreIndices = std::is_integral_v<Element>;
    const size_t number = views_.size();
    views_.emplace_back(reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element));
    root_["bufferViews"].push_back({{"buffer", 0},
                                    {"byteOffset", bytes_},
                                    {"byteLength", views_.back().size()},
                                    {"target", kAreIndices ? kIndexBuffer : kVertexBuffer}});
    root_["accessors"].push_back({{"bufferView", number},
                                  {"componentType", kAreIndices ? kUnsignedInt : kFloat},
                                  {"count", elements.size()},
                                  {"type", type}});
    bytes_ += views_.back().size();
    return number;
  }

  static void add_bounds(std::span<const FloatVector> positions, Json& accessor) {
    Box box;
    for (const FloatVector& position : positions) box.add(vector_from(position.data()));
    accessor["min"] = {box.min.x, box.min.y, box.min.z};
    accessor["max"] = {box.max.x, box.max.y, box.max.z};
  }

  void add_material(uint32_t number, const PrimitiveMaker& maker) {
    const Material& material = mesh_.material(number);
    // Without a word, a material is a metal.
    Json description{{"name", as_utf8(name_in(mesh_.info.materials, number))},
                     {"pbrMetallicRoughness", {{"metallicFactor", 0}}}};
    if (material.colour && (!maker.is_painted_over(number) || material.colour->alpha < 1)) {
      const Rgba white{.alpha = material.colour->alpha};
      description["pbrMetallicRoughness"]["baseColorFactor"] =
          linear_levels(maker.is_painted_over(number) ? white : *material.colour);
    }
    if (maker.is_translucent(number)) description["alphaMode"] = "BLEND";
    if (material.emission) {
      // A power of two, so that the product is exact again.
      const double brightest = max_component(*material.emission);
      const double strength = brightest > 1 ? std::ldexp(2.0, std::ilogb(brightest)) : 1;
      const Vec3 factor = *material.emission / strength;
      description["emissiveFactor"] = {factor.x, factor.y, factor.z};
      if (strength > 1) {
        description["extensions"][kStrength]["emissiveStrength"] = strength;
        root_["extensionsUsed"] = Json::array({kStrength});
      }
    }
    root_["materials"].push_back(std::move(description));
  }

  const OutgoingMesh& mesh_;
  Vec3 origin_;
  Json root_;
  std::deque<GlbPrimitive> primitives_;
  std::vector<std::string_view> views_;  // Into those.
  uint64_t bytes_ = 0;
  Contents lost_ = content::kNormals | content::kUvs | content::kTextures;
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
