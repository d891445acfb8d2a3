#include "io/formats/ply/writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/write/by_vertex.h"

namespace meshgauge {
namespace {

std::string properties(std::string_view type, std::initializer_list<std::string_view> names) {
  std::string text;
  for (const std::string_view name : names) text += fmt::format("property {} {}\n", type, name);
  return text;
}

// Viewers show colours only as bytes.
bool is_colour(const Column& column) {
  return column.name == "red" || column.name == "green" || column.name == "blue";
}

class ColourProperties {
 public:
  explicit ColourProperties(std::span<const Rgba> colours)
      : colours_(colours), with_opacity_(has_opacity(colours)) {}

  std::string declarations() const {
    if (colours_.empty()) return "";
    return properties("uchar", {"red", "green", "blue"}) +
           (with_opacity_ ? properties("uchar", {"alpha"}) : "");
  }

  void add_row(RecordWriter& record, size_t row) const {
    if (!colours_.empty()) record.add(colours_[row], with_opacity_);
  }

 private:
  std::span<const Rgba> colours_;
  bool with_opacity_;
};

class PlyWriter {
 public:
  PlyWriter(const PlyColumns& of_vertices, const PlyColumns& of_faces, const OutgoingMesh& mesh)
      : vertex_columns_(of_vertices),
        face_columns_(of_faces),
        mesh_(mesh),
        normals_(normals_by_vertex(mesh)),
        texcoords_(texcoords_by_vertex(mesh)),
        colours_(mesh),
        vertex_colours_(colours_.of_vertices),
        face_colours_(colours_.of_faces),
        lists_texcoords_(!texcoords_.is_faithful && !mesh.mesh.triangles.empty()) {
    for (size_t face = 0; mesh.has_polygons() && face < mesh.face_count(); ++face) {
      has_long_lists_ = has_long_lists_ || (lists_texcoords_ ? 2 : 1) * mesh.corner_count(face) > UINT8_MAX;
    }
  }

  std::string elements() const {
    const std::string_view list = has_long_lists_ ? "list int" : "list uchar";
    return fmt::format("element vertex {}\n", mesh_.mesh.positions.size()) +
           properties("double", {"x", "y", "z"}) + vertex_columns_.declarations() +
           (normals_.if_faithful().empty() ? "" : properties("double", {"nx", "ny", "nz"})) +
           (texcoords_.if_faithful().empty() ? "" : properties("float", {"s", "t"})) +
           vertex_colours_.declarations() +
           fmt::format("element face {}\nproperty {} int vertex_indices\n", mesh_.face_count(), list) +
           (lists_texcoords_ ? fmt::format("property {} float texcoord\n", list) : "") +
           face_columns_.declarations() + face_colours_.declarations();
  }

  void add_vertex(RecordWriter&& record, size_t vertex) const {
    record.add(mesh_.mesh.positions[vertex]);
    vertex_columns_.add_row(record, vertex);
    if (!normals_.if_faithful().empty()) record.add(normals_.values[vertex]);
    if (!texcoords_.if_faithful().empty()) add_texcoord(record, texcoords_.values[vertex]);
    vertex_colours_.add_row(record, vertex);
    record.end();
  }

  void add_face(RecordWriter&& record, size_t face) const {
    const size_t count = mesh_.corner_count(face);
    add_length(record, count);
    for (size_t number = 0; number < count; ++number) record.add(mesh_.vertex_at(mesh_.corner(face, number)));
    if (lists_texcoords_) add_texcoords(record, face);
    face_columns_.add_row(record, face);
    face_colours_.add_row(record, face);
    record.end();
  }

  Contents lost() const {
    return content::kNames | content::kEmission | content::kTextures | content::kUnit | colours_.lost |
           (normals_.is_faithful ? 0 : content::kHardEdges) |
           (texcoords_.is_faithful || lists_texcoords_ ? 0 : content::kUvs);
  }

 private:
  void add_length(RecordWriter& record, size_t length) const {
    has_long_lists_ ? record.add(static_cast<int32_t>(length)) : record.add(static_cast<uint8_t>(length));
  }

  // MeshLab drops UVs of any other type than float.
  static void add_texcoord(RecordWriter& record, Vec2 texcoord) {
    record.add(static_cast<float>(texcoord.x));
    record.add(static_cast<float>(texcoord.y));
  }

  // A corner without any gets NaN, since some readers need lists of one length.
  void add_texcoords(RecordWriter& record, size_t face) const {
    add_length(record, 2 * mesh_.corner_count(face));
    for (size_t number = 0; number < mesh_.corner_count(face); ++number) {
      const uint32_t index = mesh_.texcoord_at(mesh_.corner(face, number));
      add_texcoord(record,
                   index == kNone ? Vec2{quiet_nan(), quiet_nan()} : mesh_.mesh.texcoords.values[index]);
    }
  }

  const PlyColumns& vertex_columns_;
  const PlyColumns& face_columns_;
  const OutgoingMesh& mesh_;
  ByVertex<Vec3> normals_;
  ByVertex<Vec2> texcoords_;
  PlainColours colours_;
  ColourProperties vertex_colours_;
  ColourProperties face_colours_;
  bool lists_texcoords_;  // With each face, as MeshLab does.
  bool has_long_lists_ = false;
};

}  // namespace

PlyColumns::PlyColumns(std::span<const Column> columns, std::span<const double> values, bool is_beside_mesh)
    : columns_(columns), values_(values) {
  static constexpr auto kInMesh = std::to_array<std::string_view>({"x", "y", "z", "v0", "v1", "v2"});
  for (size_t index = 0; index < columns.size(); ++index) {
    if (!is_beside_mesh || std::ranges::count(kInMesh, columns[index].name) == 0) written_.push_back(index);
  }
}

std::string PlyColumns::declarations() const {
  std::string text;
  for (const size_t column : written_) {
    const Column& own = columns_[column];
    const std::string_view of_number = own.is_integer ? "int" : "double";
    text += properties(is_colour(own) ? "uchar" : of_number, {own.name});
  }
  return text;
}

void PlyColumns::add_row(RecordWriter& record, size_t row) const {
  for (const size_t column : written_) {
    const double value = values_[row * columns_.size() + column];
    if (is_colour(columns_[column])) {
      record.add(Rgba::from_levels({value, 0, 0}, 1).levels()[0]);
    } else {
      columns_[column].is_integer ? record.add(static_cast<int32_t>(value)) : record.add(value);
    }
  }
}

std::string ply_preamble(const WriteOptions& options) {
  std::string text = fmt::format("ply\nformat {} 1.0\n", options.as_text ? "ascii" : "binary_little_endian");
  for (const std::string& remark : options.remarks) text += remark + '\n';
  return text;
}

Contents write_ply_with(const PlyColumns& of_vertices, const PlyColumns& of_faces, const OutgoingMesh& mesh,
                        const WriteOptions& options, PieceWriter& out) {
  const PlyWriter writer(of_vertices, of_faces, mesh);
  out.write(ply_preamble(options) + writer.elements() + "end_header\n");
  out.write_rows(mesh.mesh.positions.size(), [&](std::string& bytes, size_t vertex) {
    writer.add_vertex({bytes, options.as_text}, vertex);
  });
  out.write_rows(mesh.face_count(),
                 [&](std::string& bytes, size_t face) { writer.add_face({bytes, options.as_text}, face); });
  return writer.lost();
}

Contents write_ply(const OutgoingMesh& mesh, const WriteOptions& options, PieceWriter& out) {
  return write_ply_with({}, {}, mesh, options, out);
}

}  // namespace meshgauge
