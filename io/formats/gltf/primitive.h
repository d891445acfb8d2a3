// The arrays of one mesh primitive, whether they lie in accessors or are compressed with Draco.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "io/formats/gltf/document.h"
#include "mesh/mesh.h"

namespace draco {
class Mesh;
}

namespace meshgauge::gltf {

enum Mode : uint8_t { kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan };

struct PrimitiveSize {
  uint64_t vertices = 0;
  uint64_t triangles = 0;  // At most.
};

// Of all meshes, in order.
std::vector<const Json*> all_primitives(const Document& document);

bool is_compressed(const Json& primitive);

// The index of an attribute's accessor. Null if the primitive has none.
inline const Json& attribute_of(const Json& primitive, const char* name) {
  return member(member(primitive, "attributes"), name);
}

// What the primitive claims, without reading it.
PrimitiveSize size_of_primitive(Document& document, const Json& primitive, bool shares_vertices);

class Primitive {
 public:
  // One that shares its positions with others takes only the vertices that its indices name.
  Primitive(Document& document, const Json& description, bool shares_vertices);
  Primitive(Primitive&& other) noexcept;
  ~Primitive();

  // `width` numbers for each vertex; empty if the primitive has no such attribute. Read once, then kept.
  const std::vector<double>& attribute(const std::string& name, size_t width);

  // The same for any accessor. `what` names it in an error.
  std::vector<double> read_by_vertex(const Json& accessor, size_t width, const std::string& what) const;

  const Json& description() const { return description_; }
  size_t vertex_count() const { return selection_.empty() ? stored_vertices_ : selection_.size(); }

  std::vector<Triangle> triangles;
  uint64_t lines = 0;
  uint64_t points = 0;

 private:
  void decode_draco(const Json& compression);
  std::vector<double> draco_attribute(const std::string& name, size_t width) const;
  std::optional<double> restart_index() const;
  std::vector<uint32_t> read_indices() const;  // With kNone for a restart.
  void select_vertices(std::vector<uint32_t>& indices);
  void assemble(std::span<const uint32_t> indices);

  Document& document_;
  const Json& description_;
  std::unique_ptr<draco::Mesh> draco_;
  std::map<std::string, std::vector<double>> attributes_;
  size_t stored_vertices_ = 0;
  std::vector<uint32_t> selection_;  // Empty for all.
};

}  // namespace meshgauge::gltf
