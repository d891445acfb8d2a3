// Reads any PLY, one record after another.
#include <array>
#include <vector>

#include "io/byte_cursor.h"
#include "io/ply/header.h"
#include "io/readers.h"
#include "io/text.h"
#include "io/text_cursor.h"

namespace meshgauge {
namespace ply {
namespace {

// One record to a line. A number keeps all its digits, whatever type the header gives it.
class TextRecords {
 public:
  TextRecords(std::string_view text, Warnings& warnings, uint64_t first_line)
      : cursor_(text, warnings, first_line) {}

  Line line() const { return cursor_.line(); }
  double coordinate(Scalar /*type*/) { return cursor_.coordinate(); }
  double number(Scalar /*type*/) { return cursor_.number("a value that the header lists"); }
  uint64_t count(Scalar /*type*/) { return cursor_.count("the length of a list"); }
  uint32_t index_below(Scalar /*type*/, uint64_t vertices) { return cursor_.index_below(vertices); }

  void begin_record(const Element& element) {
    if (!cursor_.seek_field()) throw element.cut_short(line());
  }

  void end_record(const Element& element) {
    if (!cursor_.has_field()) return;
    throw Error(ErrorCode::kCorrupt,
                "the line has more values than the header lists for element " + quote(element.name), line());
  }

  void end() {
    if (cursor_.seek_field()) throw more_than_counted(line());
  }

 private:
  TextCursor cursor_;
};

class BinaryRecords : public ByteCursor {
 public:
  BinaryRecords(std::string_view bytes, bool big_endian, MeshInfo& info)
      : ByteCursor(bytes, big_endian), body_(bytes), info_(info) {}

  static Line line() { return std::nullopt; }
  double coordinate(Scalar type) { return number(type); }
  static void begin_record(const Element& /*element*/) {}
  static void end_record(const Element& /*element*/) {}
  void end() { check_tail(body_, bytes_left(), info_); }

 private:
  std::string_view body_;
  MeshInfo& info_;
};

template <class Records>
class BodyReader {
 public:
  BodyReader(const Header& header, Records records, HostMesh& mesh)
      : header_(header), records_(std::move(records)), mesh_(mesh) {}

  void read() {
    for (const Element& element : header_.elements) {
      if (!element.properties.empty()) read_element(element);
    }
    records_.end();
    if (!corner_texcoords_.empty()) {
      mesh_.texcoords = std::move(corner_texcoords_);
      mesh_.triangle_texcoords.resize(mesh_.triangles.size(), kNoIndices);
    }
  }

 private:
  void read_element(const Element& element) {
    if (element.kind == ElementKind::kOther && element.count > 0 && element.has(Role::kIndices)) {
      mesh_.info.warnings.add({"ignored_element", "element " + quote(element.name) +
                                                      " lists vertices, but was not read as faces"});
    }
    const bool has_normals = element.has_normals();
    const bool has_texcoords = element.has_texcoords();
    for (uint64_t record = 0; record < element.count; ++record) {
      records_.begin_record(element);
      for (const Property& property : element.properties) read_property(property, element.kind);
      records_.end_record(element);
      if (element.kind == ElementKind::kVertex) {
        mesh_.positions.push_back({values_[0], values_[1], values_[2]});
      }
      if (has_normals) mesh_.normals.push_back({values_[3], values_[4], values_[5]});
      if (has_texcoords) mesh_.texcoords.push_back({values_[6], values_[7]});
      if (element.kind == ElementKind::kFace) add_polygon();
      if (element.kind == ElementKind::kStrips) add_strips();
      if (element.kind == ElementKind::kEdge) ++mesh_.info.lines;
    }
  }

  void read_property(const Property& property, ElementKind kind) {
    if (!property.count_type) {
      const double value =
          property.role <= Role::kZ ? records_.coordinate(property.type) : records_.number(property.type);
      if (property.role <= Role::kV) values_[static_cast<size_t>(property.role)] = value;
      return;
    }
    for (uint64_t left = records_.count(*property.count_type); left > 0; --left) {
      if (property.role == Role::kIndices && kind == ElementKind::kFace) {
        corners_.push_back(records_.index_below(property.type, header_.vertices));
        continue;
      }
      const double value = records_.number(property.type);
      if (property.role == Role::kCornerTexcoords && kind == ElementKind::kFace) uvs_.push_back(value);
      // -1 starts another strip.
      if (property.role == Role::kIndices && kind == ElementKind::kStrips) {
        corners_.push_back(value == -1 ? kNone : checked_index(value, header_.vertices, records_.line()));
      }
    }
  }

  void add_polygon() {
    const size_t first_triangle = mesh_.triangles.size();
    add_face(mesh_, corners_, records_.line());
    if (corners_.size() >= 3 && uvs_.size() == 2 * corners_.size()) {
      const auto first = static_cast<uint32_t>(corner_texcoords_.size());
      for (size_t at = 0; at < uvs_.size(); at += 2) corner_texcoords_.push_back({uvs_[at], uvs_[at + 1]});
      mesh_.triangle_texcoords.resize(first_triangle, kNoIndices);
      for (uint32_t last = 2; last < corners_.size(); ++last) {
        mesh_.triangle_texcoords.push_back({first, first + last - 1, first + last});
      }
    } else if (corners_.size() >= 3 && !uvs_.empty()) {
      mesh_.info.warnings.add({"bad_texcoord",
                               "a face's texcoord list doesn't have two numbers for each corner",
                               records_.line()});
    }
    corners_.clear();
    uvs_.clear();
  }

  void add_strips() {
    size_t run = 0;
    for (size_t at = 0; at < corners_.size(); ++at) {
      run = corners_[at] == kNone ? 0 : run + 1;
      if (run < 3) continue;
      const Triangle triangle = strip_triangle(&corners_[at + 1 - run], run - 3);
      // Such triangles only stitch strips together.
      if (!triangle.collapsed()) add_face(mesh_, std::array{triangle.a, triangle.b, triangle.c});
    }
    corners_.clear();
  }

  const Header& header_;
  Records records_;
  HostMesh& mesh_;
  std::array<double, kVertexRoles> values_{};
  std::vector<uint32_t> corners_;
  std::vector<double> uvs_;
  HostBuffer<Vec2> corner_texcoords_;
};

}  // namespace
}  // namespace ply

HostMesh read_ply(const Source& source) {
  const ply::Header header = ply::read_header(source);
  const HostBuffer<char> bytes = source.read_all();
  const std::string_view body(bytes.begin() + header.bytes, bytes.end());
  HostMesh mesh;

  if (header.encoding == ply::Encoding::kText) {
    ply::BodyReader(header, ply::TextRecords(body, mesh.info.warnings, header.lines + 1), mesh).read();
  } else {
    ply::BodyReader(header, ply::BinaryRecords(body, header.encoding == ply::Encoding::kBigEndian, mesh.info),
                    mesh)
        .read();
  }
  index_attributes_by_vertex(mesh);
  finish_mesh(mesh);
  return mesh;
}

}  // namespace meshgauge
