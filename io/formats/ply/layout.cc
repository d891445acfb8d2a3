// Finds out whether a PLY file is regular enough for all cores or the GPU to read.
#include <array>

#include "io/formats/ply/header.h"
#include "io/packed.h"

namespace meshgauge {
namespace {

using ply::Role;

// Larger faces are rarely all alike, and would be slow for one thread each.
constexpr uint32_t kMaxCorners = 16;

bool is_list(const ply::Property& property) { return property.count_type.has_value(); }

bool lay_out_vertices(const ply::Element& element, bool big_endian, PlyLayout& layout) {
  if (!element.has_positions()) return false;
  std::array<RecordField, ply::kVertexRoles> fields;
  size_t& stride = layout.vertices.stride;
  for (const ply::Property& property : element.properties) {
    if (property.count_type) return false;
    const auto role = static_cast<size_t>(property.role);
    if (role < fields.size()) fields[role] = {static_cast<uint32_t>(stride), property.type, big_endian};
    stride += size_of(property.type);
  }
  layout.vertex_fields = {fields[0], fields[1], fields[2], fields[3],
                          fields[4], fields[5], fields[6], fields[7]};
  if (!element.has_normals()) layout.vertex_fields.nx = {};
  if (!element.has_texcoords()) layout.vertex_fields.u = {};
  return true;
}

bool lay_out_faces(const ply::Element& element, bool big_endian, const Source& source, PlyLayout& layout) {
  PlyFaceFields& fields = layout.face_fields;
  size_t& stride = layout.faces.stride;
  for (const ply::Property& property : element.properties) {
    if (!property.count_type) {
      stride += size_of(property.type);
      continue;
    }
    if (property.role != Role::kIndices) return false;
    std::string count = source.peek(layout.faces.offset + stride, sizeof(uint64_t));
    count.resize(sizeof(uint64_t));
    fields.corners = as_index(load_scalar(count.data(), *property.count_type, big_endian), kMaxCorners + 1);
    if (fields.corners < 3 || fields.corners == kNone) return false;
    fields.count = {static_cast<uint32_t>(stride), *property.count_type, big_endian};
    stride += size_of(*property.count_type);
    fields.indices = {static_cast<uint32_t>(stride), property.type, big_endian};
    stride += size_t{fields.corners} * size_of(property.type);
  }
  return true;
}

bool lay_out_vertex_line(const ply::Element& element, lines::VertexColumns& columns) {
  const std::vector<ply::Property>& all = element.properties;
  const auto column = [&](Role role) {
    return static_cast<uint32_t>(std::ranges::find(all, role, &ply::Property::role) - all.begin());
  };
  columns = {static_cast<uint32_t>(all.size()), column(Role::kX), column(Role::kY), column(Role::kZ)};
  if (element.has_normals()) {
    std::tie(columns.nx, columns.ny, columns.nz) =
        std::tuple(column(Role::kNx), column(Role::kNy), column(Role::kNz));
  }
  if (element.has_texcoords()) {
    std::tie(columns.u, columns.v) = std::tuple(column(Role::kU), column(Role::kV));
  }
  return element.has_positions() && std::ranges::none_of(all, is_list);
}

bool lay_out_face_line(const ply::Element& element, lines::RecordLayout& layout) {
  const std::vector<ply::Property>& all = element.properties;
  layout.faces = element.count;
  layout.numbers_before_corners = std::ranges::find(all, Role::kIndices, &ply::Property::role) - all.begin();
  layout.numbers_after_corners = all.size() - 1 - layout.numbers_before_corners;
  return std::ranges::count_if(all, is_list) == 1;
}

}  // namespace

std::optional<lines::Layout> ply::line_layout_of(const Input& input, const ReadOptions& options) {
  const Header header = read_header(input.source);
  if (header.encoding != Encoding::kText) return std::nullopt;
  lines::RecordLayout layout{header.bytes, header.vertices};
  int elements = 0;
  for (const Element& element : header.elements) {
    if (element.count == 0) continue;
    const bool fits =
        ++elements == 1
            ? element.kind == ElementKind::kVertex && lay_out_vertex_line(element, layout.columns)
            : elements == 2 && element.kind == ElementKind::kFace && lay_out_face_line(element, layout);
    if (!fits || (options.keep_colours && element.has_colours())) return std::nullopt;
  }
  return layout;
}

std::optional<PackedLayout> ply::layout_of(const Input& input, const ReadOptions& options) {
  const Source& source = input.source;
  const ply::Header header = ply::read_header(source);
  if (header.encoding == ply::Encoding::kText) return std::nullopt;
  const bool big_endian = header.encoding == ply::Encoding::kBigEndian;
  PlyLayout layout;
  uint64_t offset = header.bytes;
  for (const ply::Element& element : header.elements) {
    if (element.count == 0) continue;
    if (options.keep_colours && element.has_colours()) return std::nullopt;
    const bool is_vertex = element.kind == ply::ElementKind::kVertex;
    RecordRun& records = is_vertex ? layout.vertices : layout.faces;
    if ((!is_vertex && element.kind != ply::ElementKind::kFace) || records.count > 0) return std::nullopt;
    records = {offset, element.count};
    if (!(is_vertex ? lay_out_vertices(element, big_endian, layout)
                    : lay_out_faces(element, big_endian, source, layout))) {
      return std::nullopt;
    }
    offset += records.count * records.stride;
    if (offset > source.size()) return std::nullopt;
  }
  // After a header with CR LF, even a short tail may be what converted line ends have pushed out.
  const std::string tail = source.peek(offset, 3);
  if (!is_harmless_tail(tail) || (header.ends_lines_with_crlf && !tail.empty()) ||
      layout.faces.count * (layout.face_fields.corners - 2) > limits::kTriangles) {
    return std::nullopt;
  }
  return layout;
}

}  // namespace meshgauge
