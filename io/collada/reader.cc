// A COLLADA file's visual scene, before any animation, as one mesh.
#include <fmt/format.h>

#include <set>

#include "io/collada/geometry.h"
#include "io/collada/joints.h"
#include "io/collada/transforms.h"
#include "io/head.h"
#include "io/input.h"
#include "io/scene/scene.h"
#include "io/text.h"
#include "io/xml/number_list.h"

namespace meshgauge {
namespace collada {
namespace {

class Builder {
 public:
  Builder(const Input& input, bool keep_colours)
      : document_(input.source, info_.warnings),
        geometries_(document_, keep_colours),
        keep_colours_(keep_colours) {}

  HostMesh read() {
    read_asset();
    const auto lists_corners = [](const Element& element) {
      return element.name == "p" && !element.text.empty();
    };
    if (std::ranges::none_of(document_.elements(), lists_corners)) geometries_.keep_unused_vertices();
    const Element& shown = shown_scene();
    if (shown.exists()) {
      check_unit_of(shown);
      if (document_.root().child("library_controllers").child("controller").exists())
        joints_.emplace(document_, shown);
      add_children(shown, 0);
    } else {
      add_whole_library();
    }
    for (; !unbuilt_.empty(); unbuilt_.pop_front()) {
      add_children(*unbuilt_.front(), nodes_.at(unbuilt_.front()));
    }
    if (scene_.geometries.empty()) refuse_as_empty();
    return scene::flatten(scene_, std::move(info_));
  }

 private:
  double metres_in(const Element& unit) const {
    const HostBuffer<double> metres = xml::read_number_list(unit["meter"], unit.line, document_.warnings());
    if (metres.empty()) return 1;
    if (metres.size() == 1 && metres[0] > 0 && is_finite(metres[0])) return metres[0];
    throw Error(ErrorCode::kBadNumber, quote(unit["meter"]) + " can't be the metres in a unit", unit.line);
  }

  void read_asset() {
    const Element& asset = document_.root().child("asset");
    info_.unit = metres_in(asset.child("unit"));
    static constexpr auto kNames = std::to_array<std::string_view>({"x_up", "y_up", "z_up"});
    info_.up = enumerator_named<UpAxis>(kNames, lower_case(trimmed(asset.child("up_axis").text)))
                   .value_or(UpAxis::kY);
    for (const char* name : {"library_geometries", "library_nodes", "library_visual_scenes"}) {
      for (const Element& library : document_.root().all(name)) check_unit_of(library);
    }
  }

  // The standard lets any part have a unit of its own, and programs disagree on what that means.
  void check_unit_of(const Element& part) {
    const Element& unit = part.child("asset").child("unit");
    if (!unit.exists() || metres_in(unit) == info_.unit) return;
    info_.warnings.add(
        {"mixed_units", "a part states another unit than the file, whose unit was taken for all", unit.line});
  }

  const Element& shown_scene() const {
    const Element& instance = document_.root().child("scene").child("instance_visual_scene");
    const Element& library = document_.root().child("library_visual_scenes");
    if (const Element* named = document_.find("visual_scene", instance["url"])) return *named;
    const bool is_ambiguous = instance.exists() && std::ranges::distance(library.all("visual_scene")) != 1;
    return is_ambiguous ? document_.target("visual_scene", instance, "url") : library.child("visual_scene");
  }

  void add_whole_library() {
    for (const Element& library : document_.root().all("library_geometries")) {
      for (const Element& geometry : library.all("geometry")) {
        add_instance(geometry, {.object = name_of(geometry, "geometry")}, 0);
      }
    }
  }

  size_t node_of(const Element& node) {
    const auto [entry, is_new] = nodes_.try_emplace(&node, scene_.nodes.size());
    if (is_new) {
      check_unit_of(node);
      scene_.nodes.push_back(
          {.object = name_of(node, ""), .transform = local_transform(document_, node), .line = node.line});
      unbuilt_.push_back(&node);
    }
    return entry->second;
  }

  void add_children(const Element& holder, size_t parent) {
    for (const Element* child : holder.children) {
      if (child->name == "node" || child->name == "instance_node") {
        const size_t node = node_of(child->name == "node" ? *child : document_.target("node", *child, "url"));
        scene_.nodes[parent].children.push_back(node);
      } else if (child->name == "instance_geometry") {
        add_instance(document_.target("geometry", *child, "url"), {.materials = bound_materials(*child)},
                     parent);
      } else if (child->name == "instance_controller") {
        add_controlled(*child, parent);
      }
    }
  }

  void add_instance(const Element& geometry, scene::Node node, size_t parent) {
    const auto [entry, is_new] = read_geometries_.try_emplace(&geometry);
    if (is_new) {
      check_unit_of(geometry);
      if (const Element& mesh = geometry.child("mesh"); mesh.exists()) {
        entry->second = &scene_.geometries.emplace_back(geometries_.read(mesh));
      } else {
        info_.warnings.add({"free_form", "splines, B-reps and convex hulls are not measured", geometry.line});
      }
    }
    node.geometry = entry->second;
    node.group = name_of(geometry, "geometry");
    scene_.add_child(parent, std::move(node));
  }

  // Where the skin's first joint takes the bound shape. In the pose that it was bound in, every joint agrees.
  std::optional<Transform> pose_of(const Element& skin, const Element& instance) {
    const Element* names = nullptr;
    const Rows* matrices = nullptr;
    for (const Element& input : skin.child("joints").all("input")) {
      const Element* source = document_.find("source", input["source"], &skin);
      if (source != nullptr && input["semantic"] == "JOINT") {
        names = &source->child(source->child("Name_array").exists() ? "Name_array" : "IDREF_array");
      }
      if (source != nullptr && input["semantic"] == "INV_BIND_MATRIX") {
        matrices = &geometries_.rows_of(*source);
      }
    }
    const std::optional<Transform> joint =
        names == nullptr || !joints_ ? std::nullopt : joints_->find(first_word(names->text), instance);
    if (!joint || matrices == nullptr || matrices->size() == 0 || matrices->width() != 16) {
      return std::nullopt;
    }
    std::array<double, 16> matrix{};
    for (size_t index = 0; index < matrix.size(); ++index) matrix[index] = matrices->at(0, index);
    return *joint * from_rows(matrix.data(), skin.line);
  }

  // A skin may deform a morph, which starts from a geometry.
  void add_controlled(const Element& instance, size_t parent) {
    scene::Node node{.materials = bound_materials(instance)};
    const Element* controller = &document_.target("controller", instance, "url");
    constexpr int kMostControllers = 8;
    for (int count = 0; count < kMostControllers; ++count) {
      const Element& deformer = controller->child(controller->child("skin").exists() ? "skin" : "morph");
      if (const Element& shape = deformer.child("bind_shape_matrix"); shape.exists()) {
        node.transform = node.transform * from_rows(document_.numbers(shape, 16).data(), shape.line);
      }
      if (const std::optional<Transform> pose = count == 0 ? pose_of(deformer, instance) : std::nullopt) {
        // It follows its joints, and not its node.
        node.transform = *pose * node.transform;
        node.object = scene_.nodes[parent].object;
        parent = 0;
      }
      controller = document_.find("geometry", deformer["source"]) == nullptr
                       ? document_.find("controller", deformer["source"])
                       : nullptr;
      if (controller == nullptr) {
        return add_instance(document_.target("geometry", deformer, "source"), std::move(node), parent);
      }
    }
    throw Error(ErrorCode::kCorrupt, "the controllers form a cycle", instance.line);
  }

  std::map<std::string, std::string> bound_materials(const Element& instance) {
    std::map<std::string, std::string> names;
    for (const Element& binding :
         instance.child("bind_material").child("technique_common").all("instance_material")) {
      const Element* material = document_.find("material", binding["target"]);
      if (material != nullptr) names[scene::as_label(binding["symbol"])] = add_material(*material);
    }
    return names;
  }

  // Returns its name. In the file, only ids have to differ.
  const std::string& add_material(const Element& material) {
    const auto [entry, is_new] = material_names_.try_emplace(&material, name_of(material, ""));
    std::string& name = entry->second;
    if (!is_new) return name;
    while (!taken_names_.insert(name).second) name += fmt::format("_{}", material_names_.size() - 1);
    describe_material(material, name);
    return name;
  }

  void describe_material(const Element& material, const std::string& name) {
    const Element* effect = document_.find("effect", material.child("instance_effect")["url"]);
    if (effect == nullptr) return;
    try {
      for (const Element* shader : effect->child("profile_COMMON").child("technique").children) {
        const HostBuffer<double> emission = document_.numbers(shader->child("emission").child("color"));
        if (emission.size() >= 3) scene::set_emission(name, vector_from(emission.data()), info_);
        const HostBuffer<double> colour = document_.numbers(shader->child("diffuse").child("color"));
        if (keep_colours_ && colour.size() >= 3) {
          info_.materials_by_name[name].colour =
              Rgba::from_levels(vector_from(colour.data()), colour.size() > 3 ? colour[3] : 1);
        }
      }
    } catch (const Error& error) {
      info_.warnings.add(
          {"bad_material", "a colour of material " + quote(name) + " is not a colour", error.line()});
    }
  }

  void refuse_as_empty() {
    if (info_.warnings.repeat("free_form")) {
      throw Error(ErrorCode::kUnsupported,
                  "the file has only splines or B-reps; export it as a polygon mesh");
    }
    throw Error(ErrorCode::kEmpty, "the COLLADA scene is empty: it places no mesh");
  }

  MeshInfo info_;
  Document document_;
  GeometryReader geometries_;
  bool keep_colours_;
  scene::Scene scene_;
  std::map<const Element*, size_t> nodes_;
  std::deque<const Element*> unbuilt_;
  std::map<const Element*, const scene::Geometry*> read_geometries_;  // Null for one that is no mesh.
  std::optional<Joints> joints_;
  std::map<const Element*, std::string> material_names_;
  std::set<std::string> taken_names_;
};

bool recognises(std::string_view head) {
  head = trim_front(head);
  const bool is_xml =
      head.starts_with("<?xml") || head.starts_with("<!--") || head.starts_with("<!DOCTYPE COLLADA");
  return head.starts_with("<COLLADA") || (is_xml && (head.find("<COLLADA") != std::string_view::npos ||
                                                     head.find(":COLLADA") != std::string_view::npos));
}

HostMesh read(const Input& input, const ReadOptions& options, Workers& /*workers*/) {
  return Builder(input, options.keep_colours).read();
}

}  // namespace
}  // namespace collada

constexpr Format kColladaFormat{
    .name = "collada",
    .title = "COLLADA",
    .extensions = ".dae ",
    .welds_by_default = true,  // Many exporters split vertices at seams or materials.
    .states_unit = true,
    .is_new = true,
    .density = 0.3,
    .recognises = collada::recognises,
    .read = collada::read};

}  // namespace meshgauge
