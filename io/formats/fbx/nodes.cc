#include "io/formats/fbx/nodes.h"

#include <algorithm>
#include <set>

#include "core/limits.h"
#include "io/formats/fbx/pose.h"
#include "io/scene/scene.h"

namespace meshgauge::fbx {
namespace {

bool is_lod_group(const Object& node) {
  return node.kind == "LodGroup" || !node.all("NodeAttribute", "LodGroup").empty();
}

class Placer {
 public:
  Placer(const Document& document, const std::deque<Object>& objects)
      : document_(document), defaults_(document, template_of(document, "Model")) {
    for (const Object& layer : objects) {
      if (layer.is("CollectionExclusive", "DisplayLayer") &&
          Properties(document, *layer.record).is_off("Show")) {
        in_hidden_layers_.insert(layer.attached.begin(), layer.attached.end());
      }
    }
  }

  void add_tree(Object& top) {
    for (stack_ = {{&top}}; !stack_.empty();) {
      const Step step = stack_.back();
      stack_.pop_back();
      visit(step);
    }
  }

  std::vector<PlacedNode> placed;

 private:
  struct Step {
    Object* node;
    Pose parent;
    int depth = 1;
    bool has_visible_parent = true;
    bool is_in_coarser_level = false;
    bool is_switched_on = false;  // By its LOD group, whatever its own Visibility says.
  };

  // Visibility passes on to the children that inherit it. Show is only about the node's own mesh.
  void visit(const Step& step) {
    check_limit(step.depth, limits::kNodeDepth, "levels of node depth");
    Object& node = *step.node;
    const Properties properties(document_, *node.record, &defaults_);
    const Pose pose = step.parent.of_child(properties);
    node.world = pose.world();
    node.geometric = geometric_transform(properties);
    const bool is_visible = (step.is_switched_on || !properties.is_off("Visibility")) &&
                            (step.has_visible_parent || properties.is_off("Visibility Inheritance")) &&
                            !step.is_in_coarser_level && !in_hidden_layers_.contains(&node);
    placed.push_back(
        {&node, is_visible && !properties.is_off("Show") && !scene::has_vanished(node.mesh_to_world())});
    const size_t first = stack_.size();
    for (Object* child : node.attached) {
      if (child->is_node())
        stack_.push_back({child, pose, step.depth + 1, is_visible, step.is_in_coarser_level});
    }
    const std::span children = std::span(stack_).subspan(first);
    if (!children.empty() && is_lod_group(node)) choose_finest(children);
    std::ranges::reverse(children);
  }

  // The first is the finest. An exporter may leave only that level visible which its camera last saw.
  void choose_finest(std::span<Step> levels) const {
    for (Step& coarser : levels.subspan(1)) {
      coarser.is_in_coarser_level = true;
      if (!Properties(document_, *coarser.node->record, &defaults_).is_off("Visibility")) {
        levels[0].is_switched_on = true;
      }
    }
  }

  const Document& document_;
  Properties defaults_;
  std::set<const Object*> in_hidden_layers_;
  std::vector<Step> stack_;
};

}  // namespace

std::vector<PlacedNode> place_nodes(const Document& document, std::deque<Object>& objects) {
  Placer placer(document, objects);
  for (Object& object : objects) {
    if (object.is_node() && object.node == nullptr) placer.add_tree(object);
  }
  if (std::ssize(placer.placed) < std::ranges::count_if(objects, &Object::is_node)) {
    throw Error(ErrorCode::kCorrupt, "the FBX is damaged: its nodes form a cycle");
  }
  return std::move(placer.placed);
}

}  // namespace meshgauge::fbx
