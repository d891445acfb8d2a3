// Where the joints of a scene are, and which of them a skin means.
#pragma once

#include <optional>
#include <set>

#include "core/geometry/transform.h"
#include "io/formats/collada/document.h"

namespace meshgauge::collada {

struct Joint {
  Transform world;
  bool is_in_library;  // It then stands where the scene first uses it.
};

class Joints {
 public:
  Joints(const Document& document, const Element& scene);

  // By sid, or else by id or name. Rigs repeat each other's, so the skeletons of the `instance_controller`
  // are searched first.
  std::optional<Joint> find(std::string_view name, const Element& instance) const;

  // Nothing for a node that the scene doesn't reach.
  std::optional<Joint> at(const Element& node) const;

 private:
  // They are in the file's order, so that those below one follow it.
  struct Node {
    Joint joint;
    size_t parent;
    size_t end;  // Of those below it.
  };

  std::optional<Joint> find_below(size_t root, std::string_view name) const;

  const Document& document_;
  std::vector<Node> nodes_;
  std::map<const Element*, size_t> numbers_;
  std::set<std::tuple<std::string_view, std::string_view, size_t>> names_;  // Attribute, value and node.
};

}  // namespace meshgauge::collada
