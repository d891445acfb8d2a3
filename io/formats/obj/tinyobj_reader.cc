// --reader tinyobjloader: the library's numbers and its triangles, checked before any kernel sees them.
#include <tiny_obj_loader.h>

#include <istream>

#include "core/limits.h"
#include "io/faults.h"
#include "io/formats/obj/materials.h"
#include "io/formats/obj/readers.h"
#include "io/text.h"

namespace meshgauge {
namespace {

class MemoryStream : public std::streambuf {
 public:
  explicit MemoryStream(HostBuffer<char>& text) { setg(text.begin(), text.begin(), text.end()); }
};

// Hands the library the names of materials, and leaves files to the reader that checks what it opens.
class Materials : public tinyobj::MaterialReader {
 public:
  explicit Materials(const std::vector<std::string>& names) : names_(names) {}

  bool operator()(const std::string& /*library*/, std::vector<tinyobj::material_t>* /*materials*/,
                  std::map<std::string, int>* numbers, std::string* /*warning*/,
                  std::string* /*error*/) override {
    for (size_t index = 0; index < names_.size(); ++index) {
      numbers->try_emplace(names_[index], static_cast<int>(index));
    }
    return true;
  }

 private:
  const std::vector<std::string>& names_;
};

// What the library doesn't hand back: the faces as written, and the materials that have no definition.
struct DroppedStatements {
  std::vector<std::string> used_materials;
  std::vector<std::string> first_words;  // Of those; the library reads no more of a name.
  std::vector<obj::LibraryLine> libraries;

  void read(const HostBuffer<char>& text, MeshInfo& info) {
    uint64_t line = 1;
    for (const char* at = text.begin(); at < text.end(); ++line) {
      while (is_blank(*at)) ++at;
      const char* end = at;
      while (!is_line_end(*end)) end = find_control(end + 1);
      const std::string_view statement(at, end);
      if (at[0] == 'f' && is_blank(at[1])) ++info.faces;
      if (statement.starts_with("usemtl ")) {
        used_materials.emplace_back(trimmed(statement.substr(7)));
        first_words.push_back(used_materials.back().substr(0, used_materials.back().find_first_of(" \t")));
      }
      if (statement.starts_with("mtllib ")) libraries.push_back({trimmed(statement.substr(7)), line});
      at = after_line_end(end);
    }
  }
};

template <class Vector>
HostBuffer<Vector> as_vectors(const std::vector<double>& values) {
  return HostBuffer<Vector>(std::span(reinterpret_cast<const Vector*>(values.data()),
                                      values.size() * sizeof(double) / sizeof(Vector)));
}

uint32_t checked(int index, size_t count) {
  return index >= 0 && std::cmp_less(index, count) ? index : kNone;
}

void add_shape(const tinyobj::shape_t& shape, const DroppedStatements& dropped, HostMesh& mesh) {
  mesh.info.groups.begin(shape.name, mesh.triangles.size());
  mesh.info.lines += shape.lines.num_line_vertices.size();
  mesh.info.points += shape.points.indices.size();
  const auto& corners = shape.mesh.indices;
  for (size_t triangle = 0; triangle < corners.size() / 3; ++triangle) {
    const auto layer = [&](int tinyobj::index_t::* kind, size_t count) {
      const tinyobj::index_t* own = &corners[3 * triangle];
      return Triangle{checked(own[0].*kind, count), checked(own[1].*kind, count),
                      checked(own[2].*kind, count)};
    };
    const int material = shape.mesh.material_ids.at(triangle);
    if (triangle == 0 || material != shape.mesh.material_ids[triangle - 1]) {
      mesh.info.materials.begin(material < 0 ? "" : dropped.used_materials.at(material),
                                mesh.triangles.size());
    }
    mesh.triangles.push_back(layer(&tinyobj::index_t::vertex_index, mesh.positions.size()));
    if (!mesh.triangles[mesh.triangles.size() - 1].complete()) {
      throw Error(
          ErrorCode::kBadIndex,
          "tinyobjloader returned a vertex index that is out of range; the native reader names the line");
    }
    if (!mesh.texcoords.empty()) {
      mesh.texcoords.indices.push_back(
          layer(&tinyobj::index_t::texcoord_index, mesh.texcoords.values.size()));
    }
    if (!mesh.normals.empty()) {
      mesh.normals.indices.push_back(layer(&tinyobj::index_t::normal_index, mesh.normals.values.size()));
    }
  }
}

}  // namespace

HostMesh obj::read_with_tinyobjloader(const Input& input, const ReadOptions& options) {
  HostMesh mesh;
  HostBuffer<char> text = input.source.read_all();
  DroppedStatements dropped;
  dropped.read(text, mesh.info);

  MemoryStream memory(text);
  std::istream stream(&memory);
  tinyobj::attrib_t arrays;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> unused;
  Materials materials(dropped.first_words);
  std::string warning;
  std::string error;
  if (!tinyobj::LoadObj(&arrays, &shapes, &unused, &warning, &error, &stream, &materials, true, false)) {
    throw Error(ErrorCode::kSyntax, "tinyobjloader: " + printable(error.substr(0, error.find('\n'))));
  }
  // It drops such a polygon while triangulating, and says so only here.
  if (warning.find("Vertex indices out of bounds") != std::string::npos) {
    throw Error(ErrorCode::kBadIndex,
                "tinyobjloader met a vertex index that is out of range; the native reader names the line");
  }
  if (!warning.empty()) {
    mesh.info.warnings.add({"tinyobjloader", printable(warning.substr(0, warning.find('\n')))});
  }

  mesh.positions = as_vectors<Vec3>(arrays.vertices);
  mesh.texcoords.values = as_vectors<Vec2>(arrays.texcoords);
  mesh.normals.values = as_vectors<Vec3>(arrays.normals);
  mesh.info.texcoords = mesh.texcoords.values.size();
  mesh.info.normals = mesh.normals.values.size();
  for (const tinyobj::shape_t& shape : shapes) add_shape(shape, dropped, mesh);
  finish_mesh(mesh);
  obj::read_material_libraries(dropped.libraries, input, options, mesh.info);
  return mesh;
}

}  // namespace meshgauge
