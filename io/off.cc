// OFF as Geomview's manual defines it.
#include "io/off.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/limits.h"
#include "io/byte_cursor.h"
#include "io/number.h"
#include "io/readers.h"
#include "io/text.h"
#include "io/text_cursor.h"

namespace meshgauge {
namespace {

struct Variant {
  bool texcoords = false;
  bool colours = false;
  bool normals = false;
  bool homogeneous = false;
  bool states_dimension = false;
  size_t keyword_length = 0;
};

std::optional<Variant> variant_of(std::string_view word) {
  std::string_view rest = word;
  const auto take = [&](std::string_view prefix) {
    const bool found = rest.starts_with(prefix);
    if (found) rest.remove_prefix(prefix.size());
    return found;
  };
  Variant variant{take("ST"), take("C"), take("N")};
  variant.colours = take("C") || variant.colours;  // NCOFF is common, though not in the manual.
  variant.homogeneous = take("4");
  variant.states_dimension = take("n");
  if ((!take("OFF") && !take("off")) || (!rest.empty() && !is_digit(rest[0]) && rest[0] != '#')) {
    return std::nullopt;
  }
  variant.keyword_length = word.size() - rest.size();
  return variant;
}

class OffReader {
 public:
  explicit OffReader(std::string_view bytes) : bytes_(bytes), text_(bytes, mesh_.info.warnings) {}

  HostMesh read() {
    if (!text_.seek_field()) throw no_vertices();
    const std::string_view keyword = TextCursor(text_).word("OFF");
    if (const auto variant = variant_of(keyword)) {
      variant_ = *variant;
      text_.skip(variant_.keyword_length);
    } else if (!is_digit(keyword[0])) {
      throw Error(ErrorCode::kSyntax, quote(keyword) + " stands where the file needs 'OFF'", text_.line());
    }
    if (text_.has_field() && TextCursor(text_).word("BINARY") == "BINARY") {
      read_binary();
    } else {
      read_text();
    }
    index_attributes_by_vertex(mesh_);
    finish_mesh(mesh_);
    return std::move(mesh_);
  }

 private:
  static void check_dimension(uint64_t dimension, Line line) {
    if (dimension != 3) {
      throw Error(ErrorCode::kUnsupported,
                  "the vertices have " + std::to_string(dimension) + " dimensions, not 3", line);
    }
  }

  void seek(std::string_view what) {
    if (!text_.seek_field()) {
      throw Error(ErrorCode::kTruncated, "the file is truncated: it ends before " + std::string(what),
                  text_.line());
    }
  }

  void read_text() {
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
    for (uint64_t vertex = 0; vertex < vertices; ++vertex) {
      seek("all the vertices that its header counts");
      read_text_vertex();
    }
    for (uint64_t face = 0; face < faces; ++face) {
      seek("all the faces that its header counts");
      corners_.clear();
      for (uint64_t left = text_.count("the face's corner count"); left > 0; --left) {
        corners_.push_back(text_.index_below(vertices));
      }
      add_face(mesh_, corners_, text_.line());
      text_.rest_of_line();  // A colour.
    }
    // Catalogues of polyhedra list the edges last.
    if (!text_.seek_field()) return;
    const uint64_t first_extra = text_.line();
    for (; text_.seek_field() && text_.fields_left() == 2; text_.rest_of_line()) --edges;
    if (text_.seek_field() || edges != 0) throw more_than_counted(first_extra);
  }

  void read_text_vertex() {
    Vec3 position = text_.point();
    if (variant_.homogeneous) position = position / text_.coordinate();
    if (!is_in_range(position)) throw position_out_of_range("the vertex", position, text_.line());
    mesh_.positions.push_back(position);
    if (variant_.normals) {
      mesh_.normals.push_back(
          {text_.number("the normal"), text_.number("the normal"), text_.number("the normal")});
    }
    if (variant_.texcoords) {
      // They come last, after a colour of any length.
      Vec2 uv{text_.number("a texture coordinate"), text_.number("a texture coordinate")};
      while (variant_.colours && text_.has_field()) uv = {uv.y, text_.number("a texture coordinate")};
      mesh_.texcoords.push_back(uv);
    }
    // With a wrong count, faces would pass for vertices that have a colour.
    const bool has_more = text_.has_field();
    if (mesh_.positions.size() == 1) vertices_have_more_ = has_more;
    if (has_more && !vertices_have_more_ && !variant_.colours) {
      throw Error(ErrorCode::kCorrupt,
                  "the vertex has more values than the first one, so the header's counts may be wrong",
                  text_.line());
    }
    text_.rest_of_line();
  }

  void read_binary() {
    text_.rest_of_line();
    const auto header_bytes = static_cast<size_t>(after_line_end(text_.position()) - bytes_.data());
    const std::string_view body = bytes_.substr(std::min(header_bytes, bytes_.size()));
    ByteCursor data(body, true);
    const auto real = [&] { return data.number(Scalar::kFloat32); };
    const auto skip_reals = [&](uint32_t count) {
      for (; count > 0; --count) real();
    };
    if (variant_.states_dimension) check_dimension(data.count(Scalar::kInt32), {});
    const uint32_t vertices = data.count(Scalar::kInt32);
    const uint32_t faces = data.count(Scalar::kInt32);
    data.number(Scalar::kInt32);
    for (uint32_t vertex = 0; vertex < vertices; ++vertex) {
      const Vec3 position{real(), real(), real()};
      mesh_.positions.push_back(variant_.homogeneous ? position / real() : position);
      if (variant_.normals) mesh_.normals.push_back({real(), real(), real()});
      if (variant_.colours) skip_reals(4);
      if (variant_.texcoords) mesh_.texcoords.push_back({real(), real()});
    }
    for (uint32_t face = 0; face < faces; ++face) {
      corners_.clear();
      for (uint32_t left = data.count(Scalar::kInt32); left > 0; --left) {
        corners_.push_back(data.index_below(Scalar::kInt32, vertices));
      }
      add_face(mesh_, corners_);
      skip_reals(data.count(Scalar::kInt32));
    }
    check_tail(body, data.bytes_left(), mesh_.info);
  }

  std::string_view bytes_;
  HostMesh mesh_;
  TextCursor text_;
  Variant variant_;
  bool vertices_have_more_ = false;  // Than the keyword says.
  std::vector<uint32_t> corners_;
};

}  // namespace

bool is_off_keyword(std::string_view word) { return variant_of(word).has_value(); }

HostMesh read_off(const Source& source) {
  const HostBuffer<char> bytes = source.read_all();
  return OffReader({bytes.data(), bytes.size()}).read();
}

}  // namespace meshgauge
