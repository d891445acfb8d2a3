#include "io/stl.h"

#include <algorithm>
#include <string>
#include <vector>

#include "io/packed.h"
#include "io/readers.h"
#include "io/text.h"
#include "io/text_cursor.h"

namespace meshgauge {
namespace {

uint32_t declared_facets(std::string_view head) {
  uint32_t count = 0;
  std::memcpy(&count, &head[kStlHeaderBytes - sizeof count], sizeof count);
  return count;
}

bool is_all_padding(const Source& source, uint64_t offset) {
  constexpr size_t kStep = size_t{1} << 16;
  for (; offset < source.size(); offset += kStep) {
    if (!without_padding(source.peek(offset, kStep)).empty()) return false;
  }
  return true;
}

class TextStlReader {
 public:
  explicit TextStlReader(std::string_view text) : cursor_(text, mesh_.info.warnings) {}

  HostMesh read() {
    bool in_solid = false;
    while (cursor_.seek_field()) {
      const std::string_view word = cursor_.word("a keyword");
      if (is(word, "facet")) {
        read_facet();
      } else if (is(word.substr(0, 5), "solid")) {
        mesh_.info.objects.begin(read_name(), mesh_.triangles.size());
        in_solid = true;
      } else if (is(word.substr(0, 8), "endsolid") || is(word, "end")) {
        // Files that were joined without a line end have the next solid on this line.
        const std::string_view rest(word.data() + std::min<size_t>(word.size(), 8), read_name().end());
        const size_t next = lower_case(rest).rfind("solid");
        in_solid =
            next != std::string::npos && cursor_.seek_field() && is(TextCursor(cursor_).word(""), "facet");
        mesh_.info.objects.begin(in_solid ? trimmed(rest.substr(next + 5)) : "", mesh_.triangles.size());
      } else {
        throw unexpected(word, "facet");
      }
    }
    if (in_solid) {
      mesh_.info.warnings.add(
          {"missing_endsolid", "there is no 'endsolid', so the file may be truncated", cursor_.line()});
    }
    finish_mesh(mesh_);
    return std::move(mesh_);
  }

 private:
  static bool is(std::string_view word, std::string_view keyword) {
    return std::ranges::equal(word, keyword, [](char a, char b) { return (a | 0x20) == b; });
  }

  Error unexpected(std::string_view word, std::string_view wanted) const {
    return {ErrorCode::kSyntax, quote(word) + " stands where an STL needs '" + std::string(wanted) + "'",
            cursor_.line()};
  }

  static bool starts_facet(std::string_view text) {
    if (!is(text.substr(0, 5), "facet")) return false;
    text = trimmed(text.substr(5));
    if (!is(text.substr(0, 6), "normal")) return false;
    text = trimmed(text.substr(6));
    return !text.empty() &&
           (!is_letter(text[0]) || is(text.substr(0, 3), "nan") || is(text.substr(0, 5), "outer"));
  }

  // A few writers put a whole file on one line.
  std::string_view read_name() {
    TextCursor ahead = cursor_;
    const std::string_view line = ahead.rest_of_line();
    size_t size = 0;
    while (size < line.size() && !starts_facet(line.substr(size))) ++size;
    cursor_.skip(line.data() + size - cursor_.position());
    return trimmed(line.substr(0, size));
  }

  std::string_view next_word() {
    if (!cursor_.seek_field()) {
      throw Error(ErrorCode::kTruncated, "the file is truncated within a triangle (facet)", cursor_.line());
    }
    return cursor_.word("a keyword");
  }

  // "endloop" may be written "end loop".
  void expect(std::string_view word, std::string_view first, std::string_view second) {
    if (is(word.substr(0, first.size()), first) &&
        is(word.size() == first.size() ? next_word() : word.substr(first.size()), second)) {
      return;
    }
    throw unexpected(word, std::string(first) + (first == "end" ? "" : " ") + std::string(second));
  }

  void read_facet() {
    std::string_view word = next_word();
    Vec3 normal{};
    if (is(word, "normal")) {
      if (cursor_.has_field()) {
        normal = {cursor_.number("the normal"), cursor_.number("the normal"), cursor_.number("the normal")};
      }
      word = next_word();
    }
    expect(word, "outer", "loop");
    corners_.clear();
    for (word = next_word(); is(word, "vertex"); word = next_word()) {
      corners_.push_back(static_cast<uint32_t>(mesh_.positions.size()));
      mesh_.positions.push_back(cursor_.point());
    }
    expect(word, "end", "loop");
    if (corners_.size() < 3) {
      throw Error(ErrorCode::kShortLine, "a facet needs three vertices to be a triangle", cursor_.line());
    }
    expect(next_word(), "end", "facet");
    add_face(mesh_, corners_, cursor_.line());
    const auto own = static_cast<uint32_t>(mesh_.normals.size());
    mesh_.normals.push_back(normal);
    mesh_.triangle_normals.resize(mesh_.triangles.size(), {own, own, own});
  }

  HostMesh mesh_;
  TextCursor cursor_;
  std::vector<uint32_t> corners_;
};

}  // namespace

bool stl_count_matches(std::string_view head, uint64_t file_bytes) {
  if (file_bytes < kStlHeaderBytes + kStlFacetBytes ||
      declared_facets(head) != (file_bytes - kStlHeaderBytes) / kStlFacetBytes) {
    return false;
  }
  // One character of a short UTF-32 text could match by chance, and so could four of a huge plain one.
  bool is_utf32 = true;
  for (size_t at = kStlHeaderBytes; at < kStlHeaderBytes + 48; at += 4) {
    is_utf32 = is_utf32 && head[at] != 0 && head[at + 2] == 0 && head[at + 3] == 0;
  }
  if (is_utf32) return false;
  return std::ranges::any_of(head, [](char byte) { return static_cast<uint8_t>(byte) < '\t'; });
}

StlLayout stl_layout(const Source& source) {
  if (source.size() < kStlHeaderBytes) {
    throw Error(ErrorCode::kTruncated,
                "the file is truncated: it ends before the STL header's triangle count");
  }
  const uint64_t declared = declared_facets(source.peek(0, kStlHeaderBytes));
  const uint64_t held = (source.size() - kStlHeaderBytes) / kStlFacetBytes;
  const std::string mismatch = "the header counts " + std::to_string(declared) +
                               " triangles, but the file holds " + std::to_string(held);
  StlLayout layout{{kStlHeaderBytes, declared, kStlFacetBytes}};
  const uint64_t end = kStlHeaderBytes + declared * kStlFacetBytes;
  if (declared > held) throw Error(ErrorCode::kTruncated, mismatch + "; it is truncated");
  if (!is_all_padding(source, end)) {
    const bool is_whole = has_whole_stl_facets(source.size());
    // A writer that streams can't go back to fill in the count.
    if (declared == 0 && is_whole) {
      layout.facets.count = held;
      layout.warnings.add({"wrong_count", mismatch + "; all of them were read"});
    } else if (declared < held) {
      throw Error(ErrorCode::kCorrupt, mismatch);
    } else {
      layout.warnings.add(trailing_bytes_warning(source.size() - end));
    }
  }
  if (layout.facets.count == 0) throw no_vertices();
  check_limit(3 * layout.facets.count, limits::kVertices, "vertices");
  return layout;
}

HostMesh read_text_stl(const Source& source) {
  const HostBuffer<char> text = source.read_all();
  return TextStlReader({text.data(), text.size()}).read();
}

}  // namespace meshgauge
