#include "io/formats/ply/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/limits.h"
#include "io/faults.h"
#include "io/text.h"
#include "io/text_cursor.h"

namespace meshgauge::ply {
namespace {

constexpr size_t kUsualHeaderBytes = 4096;

template <class T>
T look_up(std::initializer_list<std::pair<std::string_view, T>> table, std::string_view name, T otherwise) {
  const auto found = std::ranges::find(table, name, &std::pair<std::string_view, T>::first);
  return found == table.end() ? otherwise : found->second;
}

Scalar type_named(std::string_view name, Line line) {
  using enum Scalar;
  const auto type = look_up<std::optional<Scalar>>(
      {{"char", kInt8},      {"int8", kInt8},     {"uchar", kUint8},     {"uint8", kUint8},
       {"bool", kUint8},     {"half", kFloat16},  {"float16", kFloat16}, {"short", kInt16},
       {"int16", kInt16},    {"ushort", kUint16}, {"uint16", kUint16},   {"int", kInt32},
       {"int32", kInt32},    {"uint", kUint32},   {"uint32", kUint32},   {"int64", kInt64},
       {"uint64", kUint64},  {"float", kFloat32}, {"float32", kFloat32}, {"double", kFloat64},
       {"float64", kFloat64}},
      name, std::nullopt);
  if (!type) throw Error(ErrorCode::kSyntax, quote(name) + " is not a PLY property type", line);
  return *type;
}

Role role_of(ElementKind kind, bool is_list, std::string_view name) {
  using enum Role;
  if ((kind == ElementKind::kVertex || kind == ElementKind::kFace) && !is_list) {
    const auto level = look_up<Role>({{"red", kRed},
                                      {"green", kGreen},
                                      {"blue", kBlue},
                                      {"alpha", kAlpha},
                                      {"diffuse_red", kRed},
                                      {"diffuse_green", kGreen},
                                      {"diffuse_blue", kBlue}},
                                     name, kOther);
    if (level != kOther) return level;
  }
  if (kind == ElementKind::kVertex && !is_list) {
    return look_up<Role>(
        {{"x", kX},         {"y", kY},         {"z", kZ},         {"nx", kNx},
         {"ny", kNy},       {"nz", kNz},       {"normal_x", kNx}, {"normal_y", kNy},
         {"normal_z", kNz}, {"normalx", kNx},  {"normaly", kNy},  {"normalz", kNz},
         {"n_x", kNx},      {"n_y", kNy},      {"n_z", kNz},      {"packed_position", kPackedPosition},
         {"u", kU},         {"v", kV},         {"s", kU},         {"t", kV},
         {"texture_u", kU}, {"texture_v", kV}, {"texture_s", kU}, {"texture_t", kV}},
        name, kOther);
  }
  if (kind == ElementKind::kChunk && !is_list) {
    return look_up<Role>({{"min_x", kMinX},
                          {"min_y", kMinY},
                          {"min_z", kMinZ},
                          {"max_x", kMaxX},
                          {"max_y", kMaxY},
                          {"max_z", kMaxZ}},
                         name, kOther);
  }
  if (!is_list || kind == ElementKind::kVertex || kind == ElementKind::kEdge) return kOther;
  if (name == "texcoord") return kCornerTexcoords;
  return name == "vertex_indices" || name == "vertex_index" ? kIndices : kOther;
}

class HeaderReader {
 public:
  HeaderReader(std::string_view text, bool file_goes_on)
      : text_(text), file_goes_on_(file_goes_on), cursor_(text, warnings_) {}

  Header read() {
    if (!cursor_.seek_field() || lower_case(cursor_.word("ply")) != "ply") {
      throw Error(ErrorCode::kSyntax, "the file doesn't start with 'ply'", cursor_.line());
    }
    cursor_.rest_of_line();
    const bool ends_lines_with_return = *cursor_.position() == '\r' && cursor_.position()[1] != '\n';
    header_.ends_lines_with_crlf = *cursor_.position() == '\r' && !ends_lines_with_return;
    while (cursor_.seek_field()) {
      const std::string_view line = TextCursor(cursor_).rest_of_line();
      // What the limit has cut short may be any line.
      if (file_goes_on_ && line.data() + line.size() + 2 > text_.data() + text_.size()) break;
      const std::string word = lower_case(cursor_.word("a keyword"));
      if (word == "end_header") return finish(ends_lines_with_return);
      if (word == "format") {
        read_format();
      } else if (word == "element") {
        read_element();
      } else if (word == "property") {
        read_property();
      } else {  // Not all writers say "comment" first.
        header_.remarks.emplace_back(line);
      }
      cursor_.rest_of_line();
    }
    if (file_goes_on_) {
      throw Error(ErrorCode::kLimit,
                  "the PLY header is longer than the limit of 64 MiB, or has no 'end_header'");
    }
    throw Error(ErrorCode::kTruncated, "the PLY header is truncated: it has no 'end_header'");
  }

 private:
  void read_format() {
    const std::string name = lower_case(cursor_.word("the encoding"));
    encoding_ = look_up<std::optional<Encoding>>({{"ascii", Encoding::kText},
                                                  {"binary_little_endian", Encoding::kLittleEndian},
                                                  {"binary_big_endian", Encoding::kBigEndian}},
                                                 name, std::nullopt);
    if (!encoding_) {
      throw Error(ErrorCode::kUnsupported, quote(name) + " is not a PLY format", cursor_.line());
    }
  }

  void read_element() {
    using enum ElementKind;
    const std::string name = lower_case(cursor_.word("the element's name"));
    const auto kind = look_up<ElementKind>({{"vertex", kVertex},
                                            {"vertices", kVertex},
                                            {"face", kFace},
                                            {"faces", kFace},
                                            {"polygon", kFace},
                                            {"chunk", kChunk},
                                            {"tristrips", kStrips},
                                            {"edge", kEdge}},
                                           name, kOther);
    if (kind == kVertex && std::ranges::count(header_.elements, kVertex, &Element::kind) > 0) {
      throw Error(ErrorCode::kSyntax, "the header has a second vertex element", cursor_.line());
    }
    header_.elements.push_back({name, kind, cursor_.count("the element's count")});
    if (kind == kVertex) header_.vertices = header_.elements.back().count;
  }

  void read_property() {
    if (header_.elements.empty()) {
      throw Error(ErrorCode::kSyntax, "a property comes before any element", cursor_.line());
    }
    Element& element = header_.elements.back();
    const auto next_word = [&] { return lower_case(cursor_.word("part of the property")); };
    std::string type = next_word();
    std::optional<Scalar> count_type;
    if (type == "list") {
      count_type = type_named(next_word(), cursor_.line());
      type = next_word();
    }
    const Scalar scalar = type_named(type, cursor_.line());
    const std::string name = next_word();
    const Role role = role_of(element.kind, count_type.has_value(), name);
    element.properties.push_back(
        {role != Role::kOther && element.has(role) ? Role::kOther : role, scalar, count_type, name});
  }

  // Beside real faces, such an element may be their triangulation.
  void adopt_faces_by_other_names() {
    const auto has_faces = [](const Element& element) {
      return element.count > 0 &&
             (element.kind == ElementKind::kFace || element.kind == ElementKind::kStrips);
    };
    for (Element& element : header_.elements) {
      const bool is_alias =
          element.name == "polygons" || element.name == "triangle" || element.name == "triangles";
      if (is_alias && element.has(Role::kIndices) && std::ranges::none_of(header_.elements, has_faces)) {
        element.kind = ElementKind::kFace;
      }
    }
  }

  Header finish(bool ends_lines_with_return) {
    if (!encoding_) throw Error(ErrorCode::kSyntax, "the PLY header has no 'format' line", cursor_.line());
    header_.encoding = *encoding_;
    adopt_faces_by_other_names();
    cursor_.rest_of_line();
    // The first byte of the data may look like the rest of a line end.
    const char* data = ends_lines_with_return ? cursor_.position() + 1 : after_line_end(cursor_.position());
    header_.bytes = data - text_.data();
    header_.lines = cursor_.line();
    return std::move(header_);
  }

  std::string_view text_;
  bool file_goes_on_;
  Warnings warnings_;
  TextCursor cursor_;
  Header header_;
  std::optional<Encoding> encoding_;
};

// Some writers of Gaussian splats have no type for half floats, and others scale integers as they please.
void refuse_integer_splats(const Element& vertices) {
  const auto has_named = [&](std::string_view name) {
    return std::ranges::count(vertices.properties, name, &Property::name) > 0;
  };
  const Scalar type = std::ranges::find(vertices.properties, Role::kX, &Property::role)->type;
  if ((type == Scalar::kInt16 || type == Scalar::kUint16) && (has_named("f_dc_0") || has_named("rot_0"))) {
    throw Error(ErrorCode::kUnsupported,
                "the splats' positions are declared as 16-bit integers, which may be half floats or have an "
                "unknown scale; export them as floats");
  }
}

void check_chunks(const Header& header) {
  const auto chunks = std::ranges::find(header.elements, ElementKind::kChunk, &Element::kind);
  const auto has_box = [&] {
    using enum Role;
    return std::ranges::all_of(std::array{kMinX, kMinY, kMinZ, kMaxX, kMaxY, kMaxZ},
                               [&](Role role) { return chunks->has(role); });
  };
  if (chunks >= std::ranges::find(header.elements, ElementKind::kVertex, &Element::kind) || !has_box() ||
      chunks->count != divide_up(header.vertices, kSplatsPerChunk)) {
    throw Error(ErrorCode::kUnsupported,
                "packed positions must follow one chunk with a box for each 256 of them");
  }
}

void check_element(const Header& header, const Element& element) {
  if (element.count == 0) return;
  if (element.kind == ElementKind::kVertex) {
    if (!element.has_positions() && !element.has(Role::kPackedPosition)) {
      throw Error(ErrorCode::kUnsupported, "the vertex element lacks an x, y or z coordinate property");
    }
    element.has_positions() ? refuse_integer_splats(element) : check_chunks(header);
  }
  if ((element.kind == ElementKind::kFace || element.kind == ElementKind::kStrips) &&
      !element.has(Role::kIndices)) {
    throw Error(ErrorCode::kUnsupported, "the face element has no 'vertex_indices' list");
  }
}

void check_counts(const Header& header, uint64_t bytes_left) {
  for (const Element& element : header.elements) {
    // Text cut short is better found by reading it, which gives the line and allocates only for what is
    // there.
    uint64_t least = 0;
    for (const Property& property : element.properties) {
      least += size_of(property.count_type.value_or(property.type));
    }
    if (header.encoding != Encoding::kText && least > 0) {
      if (element.count > bytes_left / least) throw element.cut_short({});
      bytes_left -= element.count * least;
    }
    check_element(header, element);
  }
  check_limit(header.vertices, limits::kVertices, "vertices");
  if (header.vertices == 0) throw no_vertices();
}

}  // namespace

bool Element::has(Role role) const { return std::ranges::count(properties, role, &Property::role) > 0; }

bool Header::is_cloud() const {
  return std::ranges::none_of(elements, [](const Element& element) {
    return element.count > 0 && (element.kind == ElementKind::kEdge || element.has(Role::kIndices));
  });
}

Error Element::cut_short(Line line) const {
  return {
      ErrorCode::kTruncated,
      fmt::format("the file is truncated: the header counts {} of element {}, which is more than it holds",
                  count, quote(name)),
      line};
}

Header read_header(const Source& source) {
  std::string text = source.peek(0, kUsualHeaderBytes);
  const size_t end = text.find("\nend_header");
  if (end == std::string::npos || end + 64 > text.size()) text = source.peek(0, limits::kLineBytes);
  const size_t size = text.size();
  text.append(kTextPadding, '\n');
  Header header = HeaderReader({text.data(), size}, size < source.size()).read();
  header.bytes = std::min(header.bytes, size);
  check_counts(header, source.size() - header.bytes);
  return header;
}

}  // namespace meshgauge::ply
