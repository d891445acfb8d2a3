// An FBX file's nodes, before any animation, as one mesh.
#include <fmt/format.h>

#include "core/limits.h"
#include "io/fbx/geometry.h"
#include "io/fbx/pose.h"
#include "io/head.h"
#include "io/input.h"
#include "io/scene/scene.h"
#include "io/text.h"

namespace meshgauge {
namespace fbx {
namespace {

// A node, a geometry or a material.
struct Object {
  const Record* record;
  std::string name;
  std::string kind;
  std::vector<Object*> attached;  // In order, which numbers a node's materials.
  bool has_parent = false;
  bool is_placed = false;
  const scene::Geometry* geometry = nullptr;

  bool is_node() const { return record->name == "Model"; }
};

class Builder {
 public:
  Builder(const Source& source, bool keep_colours)
      : document_(source.peek(0, kBinaryMark.size()) == kBinaryMark ? read_binary(source)
                                                                    : read_text(source)),
        keep_colours_(keep_colours),
        node_defaults_(*document_, template_of("Model")),
        material_defaults_(*document_, template_of("Material")) {}

  HostMesh read() {
    const Record& root = document_->root();
    if (!root.child("Objects").exists()) {
      throw Error(ErrorCode::kTruncated, "the FBX is truncated, or is none: it has no Objects");
    }
    read_settings();
    list_objects();
    if (objects_.size() > 1 && !root.child("Connections").exists()) {
      throw Error(ErrorCode::kTruncated, "the FBX is truncated: it has no Connections");
    }
    connect();
    for (Object& object : objects_) {
      if (object.record->name == "Material") describe_material(object);
      if (object.is_node() && !object.has_parent) add_tree(object);
    }
    if (std::ranges::any_of(objects_,
                            [](const Object& object) { return object.is_node() && !object.is_placed; })) {
      throw Error(ErrorCode::kCorrupt, "the FBX is damaged: its nodes form a cycle");
    }
    if (scene_.geometries.empty()) {
      if (info_.warnings.repeat("free_form")) {
        throw Error(ErrorCode::kUnsupported,
                    "the file has only free-form curves or surfaces; export it as a polygon mesh");
      }
      throw Error(ErrorCode::kEmpty,
                  "the FBX is empty: it places no mesh, and may hold only a skeleton or an animation");
    }
    return scene::flatten(scene_, std::move(info_));
  }

 private:
  const Record& template_of(std::string_view type) const {
    for (const Record& definition : document_->root().child("Definitions").all("ObjectType")) {
      if (document_->values(definition)[0].text == type) return definition.child("PropertyTemplate");
    }
    return document_->root().child("PropertyTemplate");
  }

  void read_settings() {
    const Record& root = document_->root();
    const Record& settings =
        (root.child("GlobalSettings").exists() ? root : root.child("Objects")).child("GlobalSettings");
    const Properties properties(*document_, settings);
    const double axis = properties.number("UpAxis", 1);
    const int first_of_its_sign = properties.number("UpAxisSign", 1) < 0 ? 3 : 0;
    info_.up = static_cast<UpAxis>(first_of_its_sign + (axis == 0 || axis == 2 ? static_cast<int>(axis) : 1));
    const double centimetres = properties.number("UnitScaleFactor", 1);
    if (centimetres <= 0) {
      throw Error(ErrorCode::kBadNumber, "the UnitScaleFactor is not positive", document_->line_of(settings));
    }
    info_.unit = centimetres / 100;
  }

  // Version 7 gives an object a number, its name and its kind. In version 6 the name stands for the number.
  void list_objects() {
    for (const Record& record : document_->root().child("Objects").children) {
      if (record.name != "Model" && record.name != "Geometry" && record.name != "Material") continue;
      const Document::Values values = document_->values(record);
      const size_t name = values[0].number ? 1 : 0;
      Object& object = objects_.emplace_back(
          Object{&record, scene::as_label(document_->own_name(values[name].text)), values[name + 1].text});
      if (object.name.empty()) {
        object.name = fmt::format("{}_{}", lower_case(record.name), objects_.size() - 1);
      }
      by_id_.try_emplace(values[0].text, &object);
    }
  }

  void connect() {
    for (const Record& connection : document_->root().child("Connections").children) {
      const Document::Values values = document_->values(connection);
      const auto child = by_id_.find(values[1].text);
      const auto parent = by_id_.find(values[2].text);
      if (values[0].text != "OO" || child == by_id_.end() || parent == by_id_.end() ||
          !parent->second->is_node()) {
        continue;
      }
      if (child->second->is_node() && std::exchange(child->second->has_parent, true)) continue;
      parent->second->attached.push_back(child->second);
    }
  }

  void add_tree(Object& top) {
    struct Step {
      Object* node;
      Pose parent;
      int depth;
    };
    for (std::vector<Step> stack{{&top, {}, 1}}; !stack.empty();) {
      const auto [node, parent, depth] = stack.back();
      stack.pop_back();
      check_limit(depth, limits::kNodeDepth, "levels of node depth");
      node->is_placed = true;
      const Properties properties(*document_, *node->record, &node_defaults_);
      const Pose pose = parent.of_child(properties);
      if (Object* shape = shape_of(*node)) {
        add_instance(*node, *shape, pose.world() * geometric_transform(properties));
      }
      for (Object* child : std::views::reverse(node->attached)) {
        if (child->is_node()) stack.push_back({child, pose, depth + 1});
      }
    }
  }

  // In version 6 a node may hold its mesh itself. Of several that are attached, a node shows one.
  Object* shape_of(Object& node) {
    if (node.record->child("Vertices").exists()) return &node;
    for (Object* each : node.attached) {
      if (each->record->name == "Geometry" && each->kind == "Mesh") return each;
    }
    if (node.kind.find("Nurb") != std::string::npos || node.kind == "Patch" || node.kind == "Line") {
      if (!info_.warnings.repeat("free_form")) {
        info_.warnings.add({"free_form", "free-form curves and surfaces are not measured",
                            document_->line_of(*node.record)});
      }
    }
    return nullptr;
  }

  void add_instance(const Object& node, Object& shape, const Transform& world) {
    if (shape.geometry == nullptr) {
      shape.geometry = &scene_.geometries.emplace_back(
          read_geometry(*document_, *shape.record, keep_colours_, info_.warnings));
    }
    scene::Node placed{node.name, shape.name, world, shape.geometry};
    for (const Object* each : node.attached) {
      if (each->record->name == "Material") {
        placed.materials.emplace(fmt::to_string(placed.materials.size()), each->name);
      }
    }
    placed.has_only_bound_materials = true;
    scene_.add_child(0, std::move(placed));
  }

  void describe_material(const Object& material) {
    const Properties properties(*document_, *material.record, &material_defaults_);
    try {
      scene::set_emission(material.name,
                          properties.vector("EmissiveColor") * properties.number("EmissiveFactor", 1), info_);
      if (keep_colours_ && properties.has("DiffuseColor")) {
        info_.materials_by_name[material.name].colour =
            Rgba::from_levels(properties.vector("DiffuseColor"), properties.number("Opacity", 1));
      }
    } catch (const Error&) {
      info_.warnings.add(
          {"bad_material", "a colour of material " + quote(material.name) + " is not a colour"});
    }
  }

  std::unique_ptr<Document> document_;
  bool keep_colours_;
  Properties node_defaults_;
  Properties material_defaults_;
  std::deque<Object> objects_;
  std::unordered_map<std::string, Object*> by_id_;
  MeshInfo info_;
  scene::Scene scene_;
};

bool recognises(std::string_view head) {
  if (head.starts_with(kBinaryMark) || head.starts_with("; FBX ")) return true;
  for (head = trim_front(head); head.starts_with(';'); head = trim_front(head)) {
    head.remove_prefix(std::min(head.find_first_of("\r\n"), head.size()));
  }
  return head.starts_with("FBXHeaderExtension:");
}

HostMesh read(const Input& input, const ReadOptions& options, Workers& /*workers*/) {
  return Builder(input.source, options.keep_colours).read();
}

}  // namespace
}  // namespace fbx

constexpr Format kFbxFormat{.name = "fbx",
                            .title = "FBX",
                            .extensions = ".fbx ",
                            .welds_by_default = true,  // Game tools split vertices at seams.
                            .states_unit = true,
                            .is_new = true,
                            .density = 0.5,
                            .recognises = fbx::recognises,
                            .read = fbx::read};

}  // namespace meshgauge
