// A glTF's default scene, as a viewer shows it before any animation.
#include <algorithm>

#include "core/limits.h"
#include "io/formats/gltf/geometry.h"
#include "io/formats/gltf/layout.h"
#include "io/head.h"
#include "io/scene/flatten.h"
#include "io/text.h"

namespace meshgauge {
namespace gltf {
namespace {

class Builder {
 public:
  Builder(const Input& input, const ReadOptions& options)
      : instances_(input, options, scene_.info), geometries_(instances_, options, scene_) {}

  scene::Scene read() {
    instances_.for_each_mesh([this](ShownMesh shown) { add(std::move(shown)); });
    scene_.offset = instances_.center();
    return std::move(scene_);
  }

 private:
  void add(ShownMesh shown) {
    scene::Node node{.object = shown.object, .group = shown.group};
    for (const Json& primitive : shown.primitives) {
      const scene::Geometry* geometry = geometries_.of(primitive, shown);
      if (geometry == nullptr || geometry->mesh.positions.empty()) continue;
      count(geometry->mesh, shown.placements.size());
      node.geometries.push_back(geometry);
    }
    if (node.geometries.empty()) return;
    node.instances = std::move(shown.placements);
    scene_.add_child(0, std::move(node));
  }

  // Draco data can hold more than its accessors claimed, so this refuses before the rest is decoded.
  void count(const HostMesh& mesh, uint64_t copies) {
    triangles_ += copies * mesh.triangles.size();
    vertices_ += copies * mesh.positions.size();
    check_limit(std::max(triangles_, vertices_), limits::kInstancedElements,
                "instanced triangles or vertices");
  }

  scene::Scene scene_;
  SceneInstances instances_;
  GeometryReader geometries_;
  uint64_t triangles_ = 0;
  uint64_t vertices_ = 0;
};

bool is_json_object(std::string_view head) {
  head = trim_front(head);
  return head.starts_with('{') && trim_front(head.substr(1)).find_first_of("\"}") == 0;
}

scene::Scene read_scene(const Input& input, const ReadOptions& options) {
  try {
    return Builder(input, options).read();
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
    .read = scene::read_flattened,
    .packed = Format::Packed{gltf::layout_of, gltf::seems_plain, 2},
    .read_scene = gltf::read_scene};

}  // namespace meshgauge
