#include "io/formats/collada/joints.h"

#include "io/formats/collada/transforms.h"
#include "io/head.h"
#include "io/text.h"

namespace meshgauge::collada {
namespace {

constexpr auto kNamingAttributes = std::to_array<std::string_view>({"sid", "id", "name"});

std::set<const Element*> nodes_written_in(const Element& scene) {
  std::set<const Element*> nodes;
  for (std::vector<const Element*> unvisited{&scene}; !unvisited.empty();) {
    const Element* element = unvisited.back();
    unvisited.pop_back();
    nodes.insert(element);
    for (const Element& child : element->all("node")) unvisited.push_back(&child);
  }
  return nodes;
}

}  // namespace

Joints::Joints(const Document& document, const Element& scene) : document_(document) {
  const std::set<const Element*> own_nodes = nodes_written_in(scene);
  std::vector<std::pair<const Element*, size_t>> unvisited{{&scene, 0}};
  while (!unvisited.empty()) {
    const auto [element, parent] = unvisited.back();
    unvisited.pop_back();
    const size_t number = nodes_.size();
    if (!numbers_.try_emplace(element, number).second) continue;
    const Transform world =
        number == 0 ? Transform() : nodes_[parent].joint.world * local_transform(document, *element);
    nodes_.push_back({{world, !own_nodes.contains(element)}, parent, number + 1});
    for (const std::string_view attribute : kNamingAttributes) {
      if (!(*element)[attribute].empty()) names_.emplace(attribute, (*element)[attribute], number);
    }
    for (const Element* child : std::views::reverse(element->children)) {
      if (child->name == "node") unvisited.emplace_back(child, number);
      const Element* used = child->name == "instance_node" ? document.find("node", (*child)["url"]) : nullptr;
      if (used != nullptr && !own_nodes.contains(used)) unvisited.emplace_back(used, number);
    }
  }
  for (const Node& node : std::views::reverse(nodes_)) {
    nodes_[node.parent].end = std::max(nodes_[node.parent].end, node.end);
  }
}

std::optional<Joint> Joints::find(std::string_view name, const Element& instance) const {
  for (const Element& skeleton : instance.all("skeleton")) {
    const auto root = numbers_.find(document_.find("node", trimmed(skeleton.text)));
    if (root == numbers_.end()) continue;
    if (const std::optional<Joint> joint = find_below(root->second, name)) return joint;
  }
  return find_below(0, name);
}

std::optional<Joint> Joints::at(const Element& node) const {
  const auto found = numbers_.find(&node);
  return found == numbers_.end() ? std::nullopt : std::optional(nodes_[found->second].joint);
}

std::optional<Joint> Joints::find_below(size_t root, std::string_view name) const {
  for (const std::string_view attribute : kNamingAttributes) {
    const auto first = names_.lower_bound({attribute, name, root});
    if (first != names_.lower_bound({attribute, name, nodes_[root].end}))
      return nodes_[std::get<2>(*first)].joint;
  }
  return std::nullopt;
}

}  // namespace meshgauge::collada
