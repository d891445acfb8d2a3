// OFF as Geomview's manual defines it, and as other programs write it.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/limits.h"
#include "io/byte_cursor.h"
#include "io/colour_list.h"
#include "io/head.h"
#include "io/number.h"
#include "io/readers.h"
#include "io/text.h"
#include "io/text_cursor.h"

namespace meshgauge {
namespace {

struct KeywordLetters {
  bool texcoords = false;
  bool colours = false;
  bool normals = false;
  bool homogeneous = false;
  bool states_dimension = false;
  size_t keyword_length = 0;
};

// The keyword is [ST][C][N][4][n]OFF, which a count may follow at once.
std::optional<KeywordLetters> variant_of(std::string_view word) {
  std::string_view rest = word;
  const auto take = [&](std::string_view prefix) {
    const bool found = rest.starts_with(prefix);
    if (found) rest.remove_prefix(prefix.size());
    return found;
  };
  // The manual's order is STCN, and MeshLab's NCST.
  KeywordLetters variant;
  for (int letter = 0; letter < 3; ++letter) {
    variant.texcoords = variant.texcoords || take("ST");
    variant.colours = variant.colours || take("C");
    variant.normals = variant.normals || take("N");
  }
  variant.homogeneous = take("4");
  variant.states_dimension = take("n");
  if ((!take("OFF") && !take("off")) || (!rest.empty() && !is_digit(rest[0]) && rest[0] != '#')) {
    return std::nullopt;
  }
  variant.keyword_length = word.size() - rest.size();
  return variant;
}

// The manual puts a vertex's normal before its colour, and MeshLab after the colour's four bytes. The values
// of all vertices decide.
class NormalPlace {
 public:
  void add(std::span<const double> values) {
    const auto is_level = [](double value) { return value >= 0 && value <= 255; };
    const auto is_byte = [&](double value) { return is_level(value) && value == floor(value); };
    may_be_last_ = may_be_last_ && values.size() == 7 && std::ranges::all_of(values.first(4), is_byte);
    if (!may_be_last_) return;
    may_be_first_ = may_be_first_ && std::ranges::all_of(values.last(4), is_level);
    last_normals.push_back(vector_from(&values[4]));
    // Levels up to 1 are a colour as well, so the normals that are nearer to unit length win.
    lead_of_last_ += fabs(length(vector_from(values.data())) - 1) - fabs(length(vector_from(&values[4])) - 1);
  }

  bool is_last() const {
    return may_be_last_ && !last_normals.empty() && (!may_be_first_ || lead_of_last_ > 0);
  }

  HostBuffer<Vec3> last_normals;

 private:
  bool may_be_first_ = true;
  bool may_be_last_ = true;
  double lead_of_last_ = 0;
};

struct BinaryLayout {
  bool big_endian = true;
  bool counts_face_colours = true;

  bool operator==(const BinaryLayout&) const = default;
};

class OffReader {
 public:
  OffReader(std::string_view bytes, bool keep_colours)
      : bytes_(bytes), text_(bytes, mesh_.info.warnings), keep_colours_(keep_colours) {}

  // Nothing unless it is text whose vertices' lines are all laid out like the first.
  std::optional<lines::RecordLayout> line_layout() {
    if (read_keyword() == Body::kBinary) return std::nullopt;
    const TextCounts counts = read_text_counts();
    seek("its vertices");
    const char* line = text_.position();
    while (line > bytes_.data() && is_blank(line[-1])) --line;
    lines::RecordLayout layout{static_cast<uint64_t>(line - bytes_.data()),
                               counts.vertices,
                               counts.faces,
                               {static_cast<uint32_t>(text_.fields_left())},
                               0,
                               lines::RecordLayout::kAnyNumber};
    if (variant_.normals) {
      std::tie(layout.columns.nx, layout.columns.ny, layout.columns.nz) = std::tuple(3, 4, 5);
    }
    const bool is_simple = !variant_.texcoords && !variant_.homogeneous &&
                           !(variant_.normals && variant_.colours) && !keep_colours_;
    const bool has_all_columns = layout.columns.count >= (variant_.normals ? 6 : 3);
    if (!is_simple || !has_all_columns || !is_line_end(line[-1]) || !mesh_.info.warnings.sorted().empty()) {
      return std::nullopt;
    }
    return layout;
  }

  HostMesh read() {
    read_keyword() == Body::kBinary ? read_binary() : read_text();
    mesh_.colours = {vertex_colours_.finish(mesh_.positions.size())};
    mesh_.face_colours = {face_colours_.finish(mesh_.info.faces)};
    if (mesh_.info.faces + mesh_.info.lines + mesh_.info.points == 0) drop_missing_points(mesh_);
    index_attributes_by_vertex(mesh_);
    finish_mesh(mesh_);
    return std::move(mesh_);
  }

 private:
  enum class Body : uint8_t { kText, kBinary };

  struct TextCounts {
    uint64_t vertices;
    uint64_t faces;
    double edges;
  };

  Body read_keyword() {
    if (!text_.seek_field()) throw no_vertices();
    const std::string_view keyword = TextCursor(text_).word("OFF");
    if (const auto variant = variant_of(keyword)) {
      variant_ = *variant;
      text_.skip(variant_.keyword_length);
    } else if (!is_digit(keyword[0])) {
      throw Error(ErrorCode::kSyntax, quote(keyword) + " stands where the file needs 'OFF'", text_.line());
    }
    return text_.has_field() && TextCursor(text_).word("BINARY") == "BINARY" ? Body::kBinary : Body::kText;
  }

  static void check_dimension(uint64_t dimension, Line line) {
    if (dimension != 3) {
      throw Error(ErrorCode::kUnsupported, fmt::format("the vertices have {} dimensions, not 3", dimension),
                  line);
    }
  }

  void seek(std::string_view what) {
    if (!text_.seek_field()) {
      throw Error(ErrorCode::kTruncated, "the file is truncated: it ends before " + std::string(what),
                  text_.line());
    }
  }

  TextCounts read_text_counts() {
    seek("its counts");
    if (variant_.states_dimension) {
      check_dimension(text_.count("the dimension"), text_.line());
      seek("its counts");
    }
    const uint64_t vertices = text_.count("the vertex count");
    check_limit(vertices, limits::kVertices, "vertices", text_.line());
    seek("its counts");
    const uint64_t faces = text_.count("the face count");
    // The edge count may be missing, wrong, or on a line of its own.
    double edges = 0;
    if (text_.has_field() || (text_.seek_field() && text_.fields_left() == 1)) {
      edges = read_number(text_.position(), number_tables()).value;
      text_.rest_of_line();
    }
    return {vertices, faces, edges};
  }

  void read_text() {
    const auto [vertices, faces, edges] = read_text_counts();
    for (uint64_t vertex = 0; vertex < vertices; ++vertex) {
      seek("all the vertices that its header counts");
      read_text_vertex(faces == 0);
    }
    if (normal_place_.is_last()) {
      mesh_.normals.values = std::move(normal_place_.last_normals);
      vertex_colours_ = std::move(colours_before_normals_);
      mesh_.info.warnings.add(
          {"value_order", "each vertex's normal was read from after its colour, not before"});
    }
    try {
      for (uint64_t face = 0; face < faces; ++face) read_text_face(vertices);
      check_text_end(edges);
    } catch (const Error&) {
      // If reading on didn't make the counts fit, that line was the fault.
      if (first_short_line_) throw short_face(first_short_line_);
      throw;
    }
  }

  static Error short_face(Line line) {
    return {ErrorCode::kShortLine, "the line is short: a vertex index of the face is missing", line};
  }

  void read_text_face(uint64_t vertices) {
    seek("all the faces that its header counts");
    corners_.clear();
    for (uint64_t left = text_.count("the face's corner count"); left > 0; --left) {
      if (!text_.has_field()) {
        if (!first_short_line_) first_short_line_ = text_.line();
        if (!mesh_.info.warnings.repeat("line_layout")) {
          mesh_.info.warnings.add(line_layout_warning(text_.line()));
        }
        text_.seek_field();
      }
      corners_.push_back(text_.index_below(vertices));
    }
    add_face(mesh_, corners_, text_.line());
    const std::string_view colour = text_.rest_of_line();
    if (keep_colours_ && corners_.size() >= 3) face_colours_.set_from_text(mesh_.info.faces - 1, colour);
  }

  // Catalogues of polyhedra list the edges last.
  void check_text_end(double edges) {
    if (!text_.seek_past_remarks()) return;
    const uint64_t first_extra = text_.line();
    for (; text_.seek_field() && text_.fields_left() == 2; text_.rest_of_line()) --edges;
    if (text_.seek_past_remarks() || edges != 0) throw more_than_counted(first_extra);
  }

  // What follows the position: a normal, a colour of any length, and last the texture coordinates.
  void read_text_attributes() {
    const size_t for_normal = variant_.normals ? 3 : 0;
    const size_t needed = for_normal + (variant_.texcoords ? 2 : 0);
    values_.clear();
    while (values_.size() < needed || (needed > 0 && variant_.colours && text_.has_field())) {
      values_.push_back(text_.number(values_.size() < for_normal ? "the normal" : "a texture coordinate"));
    }
    if (variant_.texcoords) {
      mesh_.texcoords.values.push_back({values_[values_.size() - 2], values_.back()});
      values_.resize(values_.size() - 2);
    }
    if (variant_.normals) mesh_.normals.values.push_back(vector_from(values_.data()));
    if (variant_.normals && variant_.colours) normal_place_.add(values_);
    if (!keep_colours_ || values_.size() <= for_normal) return;
    vertex_colours_.set(mesh_.positions.size() - 1, std::span(values_).subspan(for_normal));
    colours_before_normals_.set(mesh_.positions.size() - 1,
                                std::span(values_).first(values_.size() - for_normal));
  }

  void read_text_vertex(bool is_cloud) {
    Vec3 position = text_.point(is_cloud);
    if (variant_.homogeneous) {
      position = position / text_.coordinate();
      if (!is_in_range(position)) throw position_out_of_range("the vertex", position, text_.line());
    }
    mesh_.positions.push_back(position);
    read_text_attributes();
    // With a wrong count, faces would pass for vertices that have a colour.
    const bool has_more = text_.has_field();
    if (mesh_.positions.size() == 1) vertices_have_more_ = has_more;
    if (has_more && !vertices_have_more_ && !variant_.colours) {
      throw Error(ErrorCode::kCorrupt,
                  "the vertex has more values than the first one, so the header's counts may be wrong",
                  text_.line());
    }
    const std::string_view colour = text_.rest_of_line();
    if (keep_colours_) vertex_colours_.set_from_text(mesh_.positions.size() - 1, colour);
  }

  void read_binary() {
    text_.rest_of_line();
    const auto header_bytes = static_cast<size_t>(after_line_end(text_.position()) - bytes_.data());
    const std::string_view body = bytes_.substr(std::min(header_bytes, bytes_.size()));
    // Some writers keep their machine's byte order, or leave out the count of each face's colours. Such a
    // reading must use up the file exactly.
    for (const BinaryLayout layout : {BinaryLayout{}, {false, true}, {true, false}, {false, false}}) {
      if (!fits_exactly(body, layout)) continue;
      if (layout != BinaryLayout()) {
        mesh_.info.warnings.add(
            {"binary_layout",
             std::string("the OFF was read as ") + (layout.big_endian ? "big-endian" : "little-endian") +
                 (layout.counts_face_colours ? "" : ", without a count of colours after each face") +
                 ", since only then does its length fit"});
      }
      return;
    }
    check_tail(body, read_binary_body(body, {}), mesh_.info);
  }

  bool fits_exactly(std::string_view body, BinaryLayout layout) {
    try {
      return is_harmless_tail(body.substr(body.size() - read_binary_body(body, layout)));
    } catch (const Error&) {
      return false;
    }
  }

  // Starts afresh, and returns how many bytes are left.
  size_t read_binary_body(std::string_view body, BinaryLayout layout) {
    mesh_ = {};
    vertex_colours_ = face_colours_ = {};
    ByteCursor data(body, layout.big_endian);
    const auto real = [&] { return data.number(Scalar::kFloat32); };
    const auto read_colour = [&](uint32_t count, ColourList& colours, bool has_owner, size_t owner) {
      for (values_.clear(); count > 0; --count) values_.push_back(real());
      if (keep_colours_ && has_owner) colours.set(owner, values_);
    };
    if (variant_.states_dimension) check_dimension(data.count(Scalar::kInt32), {});
    const uint32_t vertices = data.count(Scalar::kInt32);
    const uint32_t faces = data.count(Scalar::kInt32);
    data.number(Scalar::kInt32);
    for (uint32_t vertex = 0; vertex < vertices; ++vertex) {
      const Vec3 position{real(), real(), real()};
      mesh_.positions.push_back(variant_.homogeneous ? position / real() : position);
      if (variant_.normals) mesh_.normals.values.push_back({real(), real(), real()});
      if (variant_.colours) read_colour(4, vertex_colours_, true, vertex);
      if (variant_.texcoords) mesh_.texcoords.values.push_back({real(), real()});
    }
    for (uint32_t face = 0; face < faces; ++face) {
      corners_.clear();
      for (uint32_t left = data.count(Scalar::kInt32); left > 0; --left) {
        corners_.push_back(data.index_below(Scalar::kInt32, vertices));
      }
      add_face(mesh_, corners_);
      if (layout.counts_face_colours) {
        read_colour(data.count(Scalar::kInt32), face_colours_, corners_.size() >= 3, mesh_.info.faces - 1);
      }
    }
    return data.bytes_left();
  }

  std::string_view bytes_;
  HostMesh mesh_;
  TextCursor text_;
  bool keep_colours_;
  ColourList vertex_colours_;
  ColourList colours_before_normals_;  // Those of the vertices, if their normals turn out to come last.
  ColourList face_colours_;
  KeywordLetters variant_;
  bool vertices_have_more_ = false;  // Than the keyword says.
  NormalPlace normal_place_;
  Line first_short_line_;
  std::vector<double> values_;
  std::vector<uint32_t> corners_;
};

bool recognises(std::string_view head) {
  return variant_of(first_word(without_leading_comments(head))).has_value();
}

std::optional<lines::Layout> line_layout_of(const Input& input, const ReadOptions& options) {
  constexpr uint64_t kLongestHeader = 8192;
  const HostBuffer<char> head =
      input.source.part(0, std::min(kLongestHeader, input.source.size())).read_all();
  return OffReader({head.data(), head.size()}, options.keep_colours).line_layout();
}

HostMesh read(const Input& input, const ReadOptions& options, Workers& /*workers*/) {
  const HostBuffer<char> bytes = input.source.read_all();
  return OffReader({bytes.data(), bytes.size()}, options.keep_colours).read();
}

}  // namespace

constexpr Format kOffFormat{.name = "off",
                            .title = "OFF",
                            .extensions = ".off ",
                            .saved_as = "off",
                            .recognises = recognises,
                            .read = read,
                            .line_layout_of = line_layout_of};

}  // namespace meshgauge
