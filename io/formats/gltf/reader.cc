// Flattens a glTF's default scene, as a viewer shows it before any animation, into one mesh.
#include <algorithm>

#include "core/limits.h"
#include "io/formats/gltf/accessor.h"
#include "io/formats/gltf/layout.h"
#include "io/formats/gltf/materials.h"
#include "io/formats/gltf/pose.h"
#include "io/formats/gltf/scene_instances.h"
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
  bool has_integer_normals;
  TexcoordRange texcoord_range;
  std::vector<Rgba> colours;
};

class Flattener {
 public:
  Flattener(const Input& input, bool keep_colours)
      : instances_(input, keep_colours, mesh_.info), keep_colours_(keep_colours) {}

  HostMesh read() {
    instances_.for_each_primitive([this](const ShownPrimitive& shown) {
      add(shown);
      return mesh_.triangles.size();
    });
    if (const Vec3 center = instances_.center(); center != Vec3{}) {
      for (Vec3& position : mesh_.positions) position += center;
    }
    finish_pieced_mesh(mesh_);
    return std::move(mesh_);
  }

 private:
  void add(const ShownPrimitive& shown) {
    Document& document = instances_.document();
    const Json& description = shown.description;
    Primitive& primitive =
        primitives_.try_emplace(&description, document, description, shown.shares_vertices).first->second;
    Warnings& warnings = mesh_.info.warnings;
    const PosedArrays posed{
        morphed(primitive, shown.weights, "POSITION"), morphed(primitive, shown.weights, "NORMAL"),
        holds_integers(document, description, "NORMAL"), texcoord_range(document, description, warnings),
        keep_colours_ ? vertex_colours(document, primitive) : std::vector<Rgba>()};
    // A skinned mesh follows its joints, and ignores its node's transform.
    if (const std::vector<Transform> skinning = blend_joints(primitive, shown.joints, warnings);
        !skinning.empty()) {
      if (shown.placements.size() != 1) {
        throw Error(ErrorCode::kUnsupported, "instances of a skinned mesh are not supported");
      }
      return append(primitive, posed, shown.placements[0].mirrors(),
                    [&](size_t vertex) { return skinning[vertex]; });
    }
    for (const Transform& placement : shown.placements) {
      append(primitive, posed, placement.mirrors(), [&](size_t) { return placement; });
    }
  }

  template <class TransformOf>
  void append(Primitive& primitive, const PosedArrays& posed, bool mirrored,
              const TransformOf& transform_of) {
    const std::vector<double>& normals = posed.normals;
    const std::vector<double>& texcoords = primitive.attribute("TEXCOORD_0", 2);
    const auto index_from = [&](HostBuffer<Triangle>& layer, size_t first_element) {
      const auto base = static_cast<uint32_t>(first_element);
      layer.resize(mesh_.triangles.size(), kNoIndices);
      for (const Triangle& triangle : primitive.triangles) {
        layer.push_back(placed_triangle(triangle, base, mirrored));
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
        mesh_.normals.push_back(
            placed_normal(transform, vector_from(&normals[3 * vertex]), posed.has_integer_normals));
      }
      if (!texcoords.empty()) {
        mesh_.texcoords.push_back(posed.texcoord_range(texcoords[2 * vertex], texcoords[2 * vertex + 1]));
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
  SceneInstances instances_;
  bool keep_colours_;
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
    .up = UpAxis::kY,
    .defines_up = true,
    .density = 2,
    .recognises =
        [](std::string_view head) { return head.starts_with("glTF") || gltf::is_json_object(head); },
    .read = gltf::read,
    .packed = Format::Packed{gltf::layout_of, gltf::seems_plain, 2}};

}  // namespace meshgauge
