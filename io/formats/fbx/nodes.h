// Where an FBX's nodes are, and which of them a viewer first shows.
#pragma once

#include "io/formats/fbx/objects.h"

namespace meshgauge::fbx {

struct PlacedNode {
  const Object* node;
  bool is_shown;
};

// Gives every node its transforms, since a hidden one may be a joint. Returns them depth first.
std::vector<PlacedNode> place_nodes(const Document& document, std::deque<Object>& objects);

}  // namespace meshgauge::fbx
