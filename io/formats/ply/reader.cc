// Reads any PLY, one record after another.
#include <array>
#include <vector>

#include "io/byte_cursor.h"
#include "io/bytes/encoding.h"
#include "io/colour_list.h"
#include "io/formats/ply/text_records.h"
#include "io/head.h"
#include "io/readers.h"
#include "io/text.h"

namespace meshgauge {
namespace ply {
namespace {

class BinaryRecords : public ByteCursor {
 public:
  BinaryRecords(std::string_view bytes, const Header& header, MeshInfo& info)
      : ByteCursor(bytes, header.encoding == Encoding::kBigEndian), body_(bytes), info_(info) {}

  static Line line() { return std::nullopt; }
  double coordinate(Scalar type) { return number(type); }
  static void begin_record(const Element& /*element*/, uint64_t /*record*/) {}
  static void end_record(const Element& /*element*/) {}
  void end() { check_tail(body_, bytes_left(), info_); }

 private:
  std::string_view body_;
  MeshInfo& info_;
};

template <class Records>
class BodyReader {
 public:
  BodyReader(const Header& header, Records& records, HostMesh& mesh, bool keep_colours)
      : header_(header), records_(records), mesh_(mesh), keep_colours_(keep_colours) {}

  void read() {
    for (const Element& element : header_.elements) {
      if (!element.properties.empty()) read_element(element);
    }
    if (!corner_texcoords_.empty()) {
      mesh_.texcoords.values = std::move(corner_texcoords_);
      mesh_.texcoords.indices.resize(mesh_.triangles.size(), kNoIndices);
    }
  }

 private:
  void read_element(const Element& element) {
    if (element.kind == ElementKind::kOther && element.count > 0 && element.has(Role::kIndices)) {
      mesh_.info.warnings.add({"ignored_element", "element " + quote(element.name) +
                                                      " lists vertices, but was not read as faces"});
    }
    const bool has_positions = element.has_positions();
    const bool has_normals = element.has_normals();
    const bool has_texcoords = element.has_texcoords();
    const bool has_colours = keep_colours_ && element.has_colours();
    ColourList colours;
    for (uint64_t record = 0; record < element.count; ++record) {
      records_.begin_record(element, record);
      for (const Property& property : element.properties) read_property(property, element.kind);
      records_.end_record(element);
      if (element.kind == ElementKind::kVertex) {
        mesh_.positions.push_back(has_positions ? vector_from_role(Role::kX) : unpacked_position(record));
      }
      if (element.kind == ElementKind::kChunk && element.has(Role::kMinX)) {
        chunks_.push_back({vector_from_role(Role::kMinX), vector_from_role(Role::kMaxX)});
      }
      if (has_normals) mesh_.normals.values.push_back(vector_from_role(Role::kNx));
      if (has_texcoords) mesh_.texcoords.values.push_back({values_[6], values_[7]});
      if (has_colours) add_colour(element, colours);
      if (element.kind == ElementKind::kFace) add_polygon();
      if (element.kind == ElementKind::kStrips) add_strips();
      if (element.kind == ElementKind::kEdge) ++mesh_.info.lines;
    }
    if (has_colours) store_colours(element, colours);
  }

  // After a vertex is added, and before a face is.
  void add_colour(const Element& element, ColourList& colours) const {
    const std::span levels(&values_[static_cast<size_t>(Role::kRed)], element.has(Role::kAlpha) ? 4 : 3);
    if (element.kind == ElementKind::kVertex) colours.set(mesh_.positions.size() - 1, levels);
    if (corners_.size() >= 3) colours.set(mesh_.info.faces, levels);
  }

  void store_colours(const Element& element, const ColourList& colours) {
    const Scalar type = std::ranges::find(element.properties, Role::kRed, &Property::role)->type;
    std::optional<double> full;
    if (type == Scalar::kUint8 || type == Scalar::kUint16) {
      full = type == Scalar::kUint8 ? UINT8_MAX : UINT16_MAX;
    }
    if (element.kind == ElementKind::kVertex) {
      mesh_.colours.values = colours.finish(mesh_.positions.size(), full);
    } else {
      mesh_.face_colours.values = colours.finish(mesh_.info.faces, full);
    }
  }

  Vec3 vector_from_role(Role first) const { return vector_from(&values_[static_cast<size_t>(first)]); }

  // From the top: 11 bits for x, 10 for y and 11 for z.
  Vec3 unpacked_position(uint64_t splat) const {
    const double packed = values_[static_cast<size_t>(Role::kPackedPosition)];
    if (!is_finite(packed) || packed < INT32_MIN || packed > UINT32_MAX) {
      throw Error(ErrorCode::kBadNumber, "a packed position doesn't fit 32 bits", records_.line());
    }
    const auto bits = static_cast<uint32_t>(static_cast<int64_t>(packed));
    const Box& box = chunks_[splat / kSplatsPerChunk];
    return {std::lerp(box.min.x, box.max.x, (bits >> 21) / 2047.0),
            std::lerp(box.min.y, box.max.y, (bits >> 11 & 1023) / 1023.0),
            std::lerp(box.min.z, box.max.z, (bits & 2047) / 2047.0)};
  }

  void read_property(const Property& property, ElementKind kind) {
    if (!property.count_type) {
      const double value =
          property.role <= Role::kZ ? records_.coordinate(property.type) : records_.number(property.type);
      if (property.role < Role::kIndices) values_[static_cast<size_t>(property.role)] = value;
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
      mesh_.texcoords.indices.resize(first_triangle, kNoIndices);
      for (uint32_t last = 2; last < corners_.size(); ++last) {
        mesh_.texcoords.indices.push_back({first, first + last - 1, first + last});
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
  Records& records_;
  HostMesh& mesh_;
  bool keep_colours_;
  std::array<double, kScalarRoles> values_{};
  std::vector<Box> chunks_;
  std::vector<uint32_t> corners_;
  std::vector<double> uvs_;
  HostBuffer<Vec2> corner_texcoords_;
};

HostMesh read_text_body(const Header& header, std::string_view body, LineLayout layout, bool keep_colours) {
  HostMesh mesh;
  TextRecords records(body, header, layout, mesh.info.warnings);
  BodyReader(header, records, mesh, keep_colours).read();
  records.end();
  return mesh;
}

// If no other reading fits, the usual one names the fault best.
HostMesh read_text_body(const Header& header, std::string_view body, bool keep_colours) {
  std::optional<Error> first_error;
  for (const LineLayout layout : {LineLayout::kOneToALine, LineLayout::kWithExtraValues, LineLayout::kFree}) {
    try {
      return read_text_body(header, body, layout, keep_colours);
    } catch (const Error& error) {
      if (!first_error) first_error = error;
    }
  }
  throw Error(*first_error);
}

HostMesh read_binary_body(const Header& header, std::string_view body, const Source& source,
                          bool keep_colours) {
  const uint64_t widened = header.ends_lines_with_crlf ? count_widened_line_ends(source, header.bytes) : 0;
  HostMesh mesh;
  BinaryRecords records(body, header, mesh.info);
  try {
    BodyReader(header, records, mesh, keep_colours).read();
  } catch (const Error&) {
    if (widened > 0) throw written_as_text();
    throw;
  }
  // Points have no indices that would give the shift away, but bytes are left over.
  const size_t left = records.bytes_left();
  if (widened > 0 && left > 0 && body.find("\r\n") < body.size() - left) throw written_as_text();
  records.end();
  return mesh;
}

HostMesh read(const Input& input, const ReadOptions& options, Workers& /*workers*/) {
  const Header header = read_header(input.source);
  const HostBuffer<char> bytes = input.source.read_all();
  const std::string_view body(bytes.begin() + header.bytes, bytes.end());
  HostMesh mesh = header.encoding == Encoding::kText
                      ? read_text_body(header, body, options.keep_colours)
                      : read_binary_body(header, body, input.source, options.keep_colours);
  if (header.is_cloud()) drop_missing_points(mesh);
  index_attributes_by_vertex(mesh);
  finish_mesh(mesh);
  return mesh;
}

bool seems_binary(std::string_view head, uint64_t /*file_bytes*/) {
  return head.find("binary_") != std::string_view::npos;
}

}  // namespace
}  // namespace ply

constexpr Format kPlyFormat{
    .name = "ply",
    .title = "PLY",
    .extensions = ".ply ",
    .saved_as = "ply",
    .recognises = [](std::string_view head) { return lower_case(first_word(head)) == "ply"; },
    .read = ply::read,
    .packed = Format::Packed{ply::layout_of, ply::seems_binary, 2},
    .line_layout_of = ply::line_layout_of};

}  // namespace meshgauge
