// The objects of an FBX file, and the connections between them.
#pragma once

#include <deque>

#include "core/geometry/transform.h"
#include "io/formats/fbx/document.h"

namespace meshgauge::fbx {

// A node, a geometry, a material, a texture, its video, a deformer, a node's attribute or a display layer.
struct Object {
  const Record* record;
  std::string name;
  std::string kind;
  std::vector<Object*> attached;  // In order, which numbers a node's materials.
  const Object* node = nullptr;   // The first that it is attached to. For a node, that is its parent.
  std::vector<std::pair<std::string, const Object*>>
      textures;  // Of a material, by the property that each feeds.

  // Of a node, from place_nodes().
  Transform world;
  Transform geometric;

  bool is_node() const { return record->name == "Model"; }
  bool is(std::string_view type, std::string_view own_kind) const {
    return record->name == type && kind == own_kind;
  }

  auto all(std::string_view type, std::string_view own_kind) const {
    return std::views::filter(attached, [=](const Object* each) { return each->is(type, own_kind); });
  }

  Transform mesh_to_world() const { return world * geometric; }
};

// They point to each other, so they must stay where they are.
void read_objects(const Document& document, std::deque<Object>& objects);

// The record whose properties stand for those that an object of this type lacks.
const Record& template_of(const Document& document, std::string_view type);

}  // namespace meshgauge::fbx
