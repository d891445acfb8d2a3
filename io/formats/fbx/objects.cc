#include "io/formats/fbx/objects.h"

#include <fmt/format.h>

#include <unordered_map>

#include "io/scene/scene.h"
#include "io/text.h"

namespace meshgauge::fbx {
namespace {

using ById = std::unordered_map<std::string, Object*>;

// Version 7 gives an object a number, its name and its kind. In version 6 the name stands for the number.
void list_objects(const Document& document, std::initializer_list<std::string_view> types,
                  std::deque<Object>& objects, ById& by_id) {
  for (const Record& record : document.root().child("Objects").children) {
    if (std::ranges::count(types, record.name) == 0) continue;
    const Document::Values values = document.values(record);
    const size_t name = values[0].number ? 1 : 0;
    Object& object = objects.emplace_back(
        Object{&record, scene::as_label(document.own_name(values[name].text)), values[name + 1].text});
    if (object.name.empty()) object.name = fmt::format("{}_{}", lower_case(record.name), objects.size() - 1);
    by_id.try_emplace(values[0].text, &object);
  }
}

void connect(const Document& document, const ById& by_id) {
  const auto find = [&](const Value& id) {
    const auto found = by_id.find(id.text);
    return found == by_id.end() ? nullptr : found->second;
  };
  for (const Record& connection : document.root().child("Connections").children) {
    const Document::Values values = document.values(connection);
    Object* child = find(values[1]);
    Object* parent = find(values[2]);
    if (parent == nullptr) continue;
    if (values[0].text == "OP" && child != nullptr && child->record->name.ends_with("Texture"))
      parent->textures.emplace_back(values[3].text, child);
    if (values[0].text != "OO" || child == nullptr) continue;
    if (parent->is_node() && child->node == nullptr) {
      child->node = parent;
    } else if (parent->is_node() && child->is_node()) {
      continue;
    }
    parent->attached.push_back(child);
  }
}

}  // namespace

void read_objects(const Document& document, std::deque<Object>& objects) {
  const Record& root = document.root();
  ById by_id;
  // These come first, since one without a name is called by its place among them.
  list_objects(document, {"Model", "Geometry", "Material"}, objects, by_id);
  if (objects.size() > 1 && !root.child("Connections").exists()) {
    throw Error(ErrorCode::kTruncated, "the FBX is truncated: it has no Connections");
  }
  list_objects(document,
               {"Deformer", "NodeAttribute", "CollectionExclusive", "Texture", "LayeredTexture", "Video"},
               objects, by_id);
  connect(document, by_id);
}

const Record& template_of(const Document& document, std::string_view type) {
  for (const Record& definition : document.root().child("Definitions").all("ObjectType")) {
    if (document.values(definition)[0].text == type) return definition.child("PropertyTemplate");
  }
  return document.root().child("PropertyTemplate");
}

}  // namespace meshgauge::fbx
