#pragma once

#include "io/formats/gltf/glb_builder.h"
#include "io/formats/gltf/primitive.h"
#include "io/formats/gltf/primitive_edits.h"

namespace meshgauge::gltf {

// Applies edits to the copy of a document in a GLB. Accessors and views keep their numbers, which extensions
// may refer to.
class PrimitiveRewriter {
 public:
  PrimitiveRewriter(Document& document, GlbBuilder& glb) : document_(document), glb_(glb) {}

  // Returns the views whose bytes need no copying, since they are new, or now without use.
  std::set<size_t> apply(const PrimitiveEdits& edits);

 private:
  void find_free_slots(const PrimitiveEdits& edits);
  void rewrite(const Json& description, std::span<const EditedTriangle> triangles, Json& copy);
  size_t add_attribute(const Json& accessor, std::span<const double> values, std::span<const uint32_t> rows,
                       bool has_bounds);
  size_t add_accessor(Json accessor, std::string bytes, Json view);
  size_t take_slot(const char* list, std::set<size_t>& free);

  Document& document_;
  GlbBuilder& glb_;
  std::deque<std::string> bytes_;  // The builder refers to them.
  std::set<size_t> free_accessors_;
  std::set<size_t> free_views_;
};

}  // namespace meshgauge::gltf
