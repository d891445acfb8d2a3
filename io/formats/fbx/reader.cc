// An FBX file's nodes, before any animation, as a scene.
#include <fmt/format.h>

#include "io/formats/fbx/deformers.h"
#include "io/formats/fbx/geometry.h"
#include "io/formats/fbx/materials.h"
#include "io/formats/fbx/nodes.h"
#include "io/formats/fbx/properties.h"
#include "io/head.h"
#include "io/input.h"
#include "io/scene/flatten.h"

namespace meshgauge {
namespace fbx {
namespace {

class Builder {
 public:
  Builder(const Input& input, const ReadOptions& options)
      : document_(input.source.peek(0, kBinaryMark.size()) == kBinaryMark ? read_binary(input.source)
                                                                          : read_text(input.source)),
        keep_colours_(options.keep_colours),
        deformers_(*document_, input.source.size(), scene_.info) {
    if (options.keep_colours) note_textures(*document_, {input, scene_.info});
    if (options.reads_asset()) images_.emplace(input, options, scene_.info);
  }

  scene::Scene read() {
    const Record& root = document_->root();
    if (!root.child("Objects").exists()) {
      throw Error(ErrorCode::kTruncated, "the FBX is truncated, or is none: it has no Objects");
    }
    read_settings();
    read_objects(*document_, objects_);
    describe_materials(*document_, objects_, images_ ? &*images_ : nullptr, scene_.info);
    if (images_) count_objects(scene_.start_counting());
    for (const auto [node, is_shown] : place_nodes(*document_, objects_)) {
      const Object* shape = shape_of(*node);
      if (!is_shown) {
        scene_.has_hidden_parts = scene_.has_hidden_parts || shape != nullptr;
      } else if (shape != nullptr) {
        add_instance(*node, *shape);
      } else {
        warn_if_free_form(*node);
      }
    }
    if (scene_.geometries.empty() && !scene_.has_hidden_parts) {
      if (scene_.info.warnings.repeat("free_form")) {
        throw Error(ErrorCode::kUnsupported,
                    "the file has only free-form curves or surfaces; export it as a polygon mesh");
      }
      throw Error(ErrorCode::kEmpty,
                  "the FBX is empty: it places no mesh, and may hold only a skeleton or an animation");
    }
    return std::move(scene_);
  }

 private:
  // A mesh as its deformers leave it.
  struct Shaped {
    const scene::Geometry* geometry = nullptr;
    std::optional<Transform> skinned;
  };

  void count_objects(AssetFacts& asset) {
    for (const Object& object : objects_) {
      if (object.is_node()) asset.node_names.insert(object.name);
      asset.nodes += object.is_node() ? 1 : 0;
      asset.joints += object.is("Model", "LimbNode") ? 1 : 0;
      asset.skins += object.is("Deformer", "Skin") ? 1 : 0;
      asset.morph_targets += object.is("Deformer", "BlendShapeChannel") ? 1 : 0;
    }
    // Many exporters write an empty stack into every file.
    const Record& all = document_->root().child("Objects");
    if (all.child("AnimationCurve").exists())
      asset.animations = std::ranges::distance(all.all("AnimationStack"));
    if (asset.animations > 0) scene_.info.unread.insert("animations");
  }

  void read_settings() {
    const Record& root = document_->root();
    const Record& settings =
        (root.child("GlobalSettings").exists() ? root : root.child("Objects")).child("GlobalSettings");
    const Properties properties(*document_, settings);
    const double axis = properties.number("UpAxis", 1);
    const int first_of_its_sign = properties.number("UpAxisSign", 1) < 0 ? 3 : 0;
    scene_.info.up =
        static_cast<UpAxis>(first_of_its_sign + (axis == 0 || axis == 2 ? static_cast<int>(axis) : 1));
    const double centimetres = properties.number("UnitScaleFactor", 1);
    if (centimetres <= 0) {
      throw Error(ErrorCode::kBadNumber, "the UnitScaleFactor is not positive", document_->line_of(settings));
    }
    scene_.info.unit = centimetres / 100;
  }

  // In version 6 a node may hold its mesh itself. Of several that are attached, a node shows one.
  static const Object* shape_of(const Object& node) {
    if (node.record->child("Vertices").exists()) return &node;
    auto meshes = node.all("Geometry", "Mesh");
    return meshes.empty() ? nullptr : meshes.front();
  }

  void warn_if_free_form(const Object& node) {
    const bool is_free_form =
        node.kind.find("Nurb") != std::string::npos || node.kind == "Patch" || node.kind == "Line";
    if (!is_free_form || scene_.info.warnings.repeat("free_form")) return;
    scene_.info.warnings.add(
        {"free_form", "free-form curves and surfaces are not measured", document_->line_of(*node.record)});
  }

  void add_instance(const Object& node, const Object& shape) {
    Shaped& shaped = shaped_[&shape];
    if (shaped.geometry == nullptr) {
      scene::Geometry& geometry = scene_.geometries.emplace_back(
          read_geometry(*document_, *shape.record, keep_colours_, scene_.info.warnings));
      shaped = {&geometry, deformers_.apply(shape, shape.is_node() ? shape : *shape.node, geometry.mesh)};
    }
    scene::Node placed{
        node.name, shape.name, shaped.skinned.value_or(node.mesh_to_world()), {shaped.geometry}};
    for (const Object* each : node.attached) {
      if (each->record->name == "Material") {
        placed.materials.emplace(fmt::to_string(placed.materials.size()), each->name);
      }
    }
    placed.has_only_bound_materials = true;
    scene_.add_child(0, std::move(placed));
  }

  std::unique_ptr<Document> document_;
  bool keep_colours_;
  scene::Scene scene_;
  Deformers deformers_;
  std::optional<ImageLibrary> images_;  // If the asset is to be described.
  std::deque<Object> objects_;
  std::map<const Object*, Shaped> shaped_;
};

bool recognises(std::string_view head) {
  if (head.starts_with(kBinaryMark) || head.starts_with("; FBX ")) return true;
  for (head = trim_front(head); head.starts_with(';'); head = trim_front(head)) {
    head.remove_prefix(std::min(head.find_first_of("\r\n"), head.size()));
  }
  return head.starts_with("FBXHeaderExtension:");
}

scene::Scene read_scene(const Input& input, const ReadOptions& options) {
  return Builder(input, options).read();
}

}  // namespace
}  // namespace fbx

constexpr Format kFbxFormat{.name = "fbx",
                            .title = "FBX",
                            .extensions = ".fbx ",
                            .welds_by_default = true,  // Game tools split vertices at seams.
                            .has_side_files = true,
                            .states_unit = true,
                            .defines_up = true,
                            .density = 0.5,
                            .recognises = fbx::recognises,
                            .read = scene::read_flattened,
                            .read_scene = fbx::read_scene};

}  // namespace meshgauge
