// ASCII STL.
#include "io/text.h"

#include <algorithm>
#include <string>
#include <vector>

#include "io/faults.h"
#include "io/formats/stl/stl.h"
#include "io/head.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace meshgauge {
namespace {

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
      } else if (is_colour(word) || (!in_solid && !mesh_.triangles.empty() && !is_keyword(word))) {
        ignore(word);
        skip_remark();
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

  static bool is_colour(std::string_view word) { return is(word, "color") || is(word, "colour"); }

  static bool is_keyword(std::string_view word) {
    static constexpr auto kKeywords = std::to_array<std::string_view>(
        {"facet", "outer", "outerloop", "vertex", "end", "endloop", "endfacet", "endsolid"});
    return std::ranges::any_of(kKeywords, [&](std::string_view keyword) { return is(word, keyword); });
  }

  void ignore(std::string_view word) {
    Warnings& warnings = mesh_.info.warnings;
    if (!warnings.repeat("ignored_text")) warnings.add(ignored_text_warning(word, cursor_.line()));
  }

  // To the end of the line or, since a whole file may be on one, to the next keyword.
  void skip_remark() {
    while (cursor_.has_field() && !is_keyword(TextCursor(cursor_).word(""))) cursor_.word("");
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
  static bool pass_keyword(TextCursor& cursor, std::string_view first, std::string_view second) {
    for (const std::string_view part : {first, second}) {
      if (part.empty()) break;
      if (!cursor.seek_field() || !is({cursor.position(), part.size()}, part)) return false;
      cursor.skip(part.size());
    }
    return is_space(*cursor.position()) || is_padding(*cursor.position());
  }

  bool take(std::string_view first, std::string_view second = "") {
    TextCursor ahead = cursor_;
    if (!pass_keyword(ahead, first, second)) return false;
    cursor_ = ahead;
    return true;
  }

  bool comes_next(std::string_view first, std::string_view second = "") const {
    TextCursor ahead = cursor_;
    return pass_keyword(ahead, first, second);
  }

  // Takes "endloop" or "endfacet". One that is missing does no harm where the next keyword shows the end.
  void close(std::string_view what) {
    if (take("end", what)) {
      if (!cursor_.has_field() || is_keyword(TextCursor(cursor_).word(""))) return;
      ignore(cursor_.word(""));
      return skip_remark();
    }
    const std::string keyword = "end" + std::string(what);
    if (!comes_next("end", "facet") && !comes_next("facet") && !comes_next("end", "solid")) {
      throw unexpected(next_word(), keyword);
    }
    mesh_.info.warnings.add({"missing_keyword", "a facet has no '" + keyword + "'", cursor_.line()});
  }

  void read_facet() {
    Vec3 normal{};
    if (take("normal") && cursor_.has_field()) {
      normal = {cursor_.number("the normal"), cursor_.number("the normal"), cursor_.number("the normal")};
    }
    while (!take("outer", "loop")) {
      const std::string_view word = next_word();
      if (!is_colour(word)) throw unexpected(word, "outer loop");
      ignore(word);
      skip_remark();
    }
    corners_.clear();
    while (take("vertex")) {
      corners_.push_back(static_cast<uint32_t>(mesh_.positions.size()));
      mesh_.positions.push_back(cursor_.point());
    }
    close("loop");
    if (corners_.size() < 3) {
      throw Error(ErrorCode::kShortLine, "a facet needs three vertices to be a triangle", cursor_.line());
    }
    close("facet");
    add_face(mesh_, corners_, cursor_.line());
    const auto own = static_cast<uint32_t>(mesh_.normals.values.size());
    mesh_.normals.values.push_back(normal);
    mesh_.normals.indices.resize(mesh_.triangles.size(), {own, own, own});
  }

  HostMesh mesh_;
  TextCursor cursor_;
  std::vector<uint32_t> corners_;
};

}  // namespace

bool is_text_stl(std::string_view head) {
  const std::string start = lower_case(trim_front(head).substr(0, 8));
  if (!start.starts_with("solid") && !start.starts_with("facet") && start != "endsolid") return false;
  const std::string lower = lower_case(trim_front(head));
  const size_t facet = std::min(lower.find("facet"), lower.find("endsolid"));
  // A binary file's header may say anything, but the count after it holds control bytes.
  return !has_control_bytes(head.substr(0, kStlHeaderBytes + kStlFacetBytes)) ||
         (facet != std::string::npos && lower.find("vertex", facet) != std::string::npos);
}

HostMesh read_text_stl(const Source& source) {
  const HostBuffer<char> text = source.read_all();
  return TextStlReader({text.data(), text.size()}).read();
}

}  // namespace meshgauge
