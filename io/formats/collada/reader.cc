// A COLLADA file's visual scene, before any animation.
#include "io/formats/collada/controllers.h"
#include "io/formats/collada/materials.h"
#include "io/formats/collada/transforms.h"
#include "io/head.h"
#include "io/input.h"
#include "io/scene/flatten.h"
#include "io/text.h"
#include "io/xml/number_list.h"

namespace meshgauge {
namespace collada {
namespace {

// The standard has no way to say so. Maya's exporters and the FBX SDK share this one.
bool hides(const Element& technique) {
  const std::string_view value = trimmed(technique.child("visibility").text);
  return value == "false" || (!value.empty() && value.find_first_not_of("0.,") == std::string_view::npos);
}

bool is_hidden(const Element& node) {
  return std::ranges::any_of(node.all("extra"), [](const Element& extra) {
    return std::ranges::any_of(extra.all("technique"), hides);
  });
}

bool may_hold_meshes(const Element& node) {
  return std::ranges::any_of(std::array{"instance_geometry", "instance_controller", "instance_node", "node"},
                             [&](const char* name) { return node.child(name).exists(); });
}

class Builder {
 public:
  Builder(const Input& input, const ReadOptions& options)
      : document_(input.source, scene_.info.warnings),
        geometries_(document_, options.keep_colours),
        materials_(document_, input, options, scene_.info),
        file_bytes_(input.source.size()) {
    if (options.keep_colours) note_images(document_, {input, scene_.info});
    if (options.reads_asset()) count_elements(scene_.start_counting());
  }

  scene::Scene read() {
    read_asset();
    const auto lists_corners = [](const Element& element) {
      return element.name == "p" && !element.text.empty();
    };
    if (std::ranges::none_of(document_.elements(), lists_corners)) geometries_.keep_unused_vertices();
    const Element& shown = shown_scene();
    if (shown.exists()) {
      check_unit_of(shown);
      add_children(shown, 0);
    } else {
      add_whole_library();
    }
    for (; !unbuilt_.empty(); unbuilt_.pop_front()) {
      const Element& node = *unbuilt_.front();
      const size_t number = nodes_.at(&node);
      if (is_hidden(node) || scene::has_vanished(scene_.nodes[number].transform)) {
        scene_.has_hidden_parts = scene_.has_hidden_parts || may_hold_meshes(node);
      } else {
        add_children(node, number);
      }
    }
    if (scene_.geometries.empty() && !scene_.has_hidden_parts) refuse_as_empty();
    return std::move(scene_);
  }

 private:
  void count_elements(AssetFacts& asset) {
    bool is_animated = false;
    for (const Element& element : document_.elements()) {
      if (element.name == "node") {
        ++asset.nodes;
        asset.joints += element["type"] == "JOINT" ? 1 : 0;
        asset.node_names.insert(scene::as_label(element["name"]));
      }
      asset.skins += element.name == "skin" ? 1 : 0;
      asset.animations += element.name == "animation_clip" ? 1 : 0;
      is_animated = is_animated || element.name == "channel";
      if (element.name == "morph") {
        const Element& list = element.child("source");
        asset.morph_targets +=
            document_.whole_attribute(list.child("technique_common").child("accessor"), "count", 0);
      }
    }
    // Without clips, all channels play as one.
    if (is_animated) asset.animations = greater<uint64_t>(asset.animations, 1);
    if (is_animated) scene_.info.unread.insert("animations");
  }

  double metres_in(const Element& unit) const {
    const HostBuffer<double> metres = xml::read_number_list(unit["meter"], unit.line, document_.warnings());
    if (metres.empty()) return 1;
    if (metres.size() == 1 && metres[0] > 0 && is_finite(metres[0])) return metres[0];
    throw Error(ErrorCode::kBadNumber, quote(unit["meter"]) + " can't be the metres in a unit", unit.line);
  }

  void read_asset() {
    const Element& asset = document_.root().child("asset");
    scene_.info.unit = metres_in(asset.child("unit"));
    static constexpr auto kNames = std::to_array<std::string_view>({"x_up", "y_up", "z_up"});
    scene_.info.up = enumerator_named<UpAxis>(kNames, lower_case(trimmed(asset.child("up_axis").text)))
                         .value_or(UpAxis::kY);
    for (const char* name : {"library_geometries", "library_nodes", "library_visual_scenes"}) {
      for (const Element& library : document_.root().all(name)) check_unit_of(library);
    }
  }

  // The standard lets any part have a unit of its own, and programs disagree on what that means.
  void check_unit_of(const Element& part) {
    const Element& unit = part.child("asset").child("unit");
    if (!unit.exists() || metres_in(unit) == scene_.info.unit) return;
    scene_.info.warnings.add(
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
        add_instance(document_.target("geometry", *child, "url"), {.materials = materials_.bound_by(*child)},
                     parent);
      } else if (child->name == "instance_controller") {
        add_controlled(*child, holder, parent);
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
        scene_.info.warnings.add(
            {"free_form", "splines, B-reps and convex hulls are not measured", geometry.line});
      }
    }
    if (entry->second != nullptr) node.geometries = {entry->second};
    node.group = name_of(geometry, "geometry");
    scene_.add_child(parent, std::move(node));
  }

  void add_controlled(const Element& instance, const Element& holder, size_t parent) {
    if (!controllers_) controllers_.emplace(document_, shown_scene(), geometries_, file_bytes_, scene_.info);
    const Controlled& shown = controllers_->of(instance, scene_.geometries);
    scene::Node node{.transform = shown.transform, .materials = materials_.bound_by(instance)};
    if (shown.geometry == nullptr) return add_instance(*shown.source, std::move(node), parent);
    check_unit_of(*shown.source);
    node.geometries = {shown.geometry};
    node.group = name_of(*shown.source, "geometry");
    if (shown.follows_joints) {
      // A rig in a library is posed where it is first used, and each further use takes that pose along.
      const std::optional<Joint> use =
          shown.has_joints_in_library ? controllers_->joints().at(holder) : std::nullopt;
      if (const std::optional<Transform> back =
              use && use->is_in_library ? scene::inverse_of(use->world) : std::nullopt) {
        node.transform = *back * node.transform;
      } else {
        node.object = scene_.nodes[std::exchange(parent, 0)].object;
      }
    }
    scene_.add_child(parent, std::move(node));
  }

  void refuse_as_empty() {
    if (scene_.info.warnings.repeat("free_form")) {
      throw Error(ErrorCode::kUnsupported,
                  "the file has only splines or B-reps; export it as a polygon mesh");
    }
    throw Error(ErrorCode::kEmpty, "the COLLADA scene is empty: it places no mesh");
  }

  scene::Scene scene_;
  Document document_;
  GeometryReader geometries_;
  Materials materials_;
  uint64_t file_bytes_;
  std::map<const Element*, size_t> nodes_;
  std::deque<const Element*> unbuilt_;
  std::map<const Element*, const scene::Geometry*> read_geometries_;  // Null for one that is no mesh.
  std::optional<Controllers> controllers_;
};

bool recognises(std::string_view head) {
  head = trim_front(head);
  const bool is_xml =
      head.starts_with("<?xml") || head.starts_with("<!--") || head.starts_with("<!DOCTYPE COLLADA");
  return head.starts_with("<COLLADA") || (is_xml && (head.find("<COLLADA") != std::string_view::npos ||
                                                     head.find(":COLLADA") != std::string_view::npos));
}

scene::Scene read_scene(const Input& input, const ReadOptions& options) {
  return Builder(input, options).read();
}

}  // namespace
}  // namespace collada

constexpr Format kColladaFormat{
    .name = "collada",
    .title = "COLLADA",
    .extensions = ".dae ",
    .welds_by_default = true,  // Many exporters split vertices at seams or materials.
    .has_side_files = true,
    .states_unit = true,
    .defines_up = true,
    .density = 0.3,
    .recognises = collada::recognises,
    .read = scene::read_flattened,
    .read_scene = collada::read_scene};

}  // namespace meshgauge
