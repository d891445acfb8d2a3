#include "io/collada/joints.h"

#include "io/collada/transforms.h"
#include "io/head.h"
#include "io/text.h"

namespace meshgauge::collada {
namespace {

constexpr auto kNamingAttributes = std::to_array<std::string_view>({"sid", "id", "name"});

}  // namespace

Joints::Joints(const Document& document, const Element& scene) : document_(document) {
  std::vector<std::pair<const Element*, size_t>> unvisited{{&scene, 0}};
  while (!unvisited.empty()) {
    const auto [element, parent] = unvisited.back();
    unvisited.pop_back();
    const size_t number = numbers_[element] = nodes_.size();
    const Transform world =
        number == 0 ? Transform() : nodes_[parent].world * local_transform(document, *element);
    nodes_.push_back({world, parent, number + 1});
    for (const std::string_view attribute : kNamingAttributes) {
      if (!(*element)[attribute].empty()) names_.emplace(attribute, (*element)[attribute], number);
    }
    for (const Element* child : std::views::reverse(element->children)) {
      if (child->name == "node") unvisited.emplace_back(child, number);
    }
  }
  for (const Node& node : std::views::reverse(nodes_)) {
    nodes_[node.parent].end = std::max(nodes_[node.parent].end, node.end);
  }
}

std::optional<Transform> Joints::find(std::string_view name, const Element& instance) const {
  for (const Element& skeleton : instance.all("skeleton")) {
    const auto root = numbers_.find(document_.find("node", trimmed(skeleton.text)));
    if (root == numbers_.end()) continue;
    if (const std::optional<Transform> joint = find_below(root->second, name)) return joint;
  }
  return find_below(0, name);
}

std::optional<Transform> Joints::find_below(size_t root, std::string_view name) const {
  for (const std::string_view attribute : kNamingAttributes) {
    const auto first = names_.lower_bound({attribute, name, root});
    if (first != names_.lower_bound({attribute, name, nodes_[root].end}))
      return nodes_[std::get<2>(*first)].world;
  }
  return std::nullopt;
}

}  // namespace meshgauge::collada
