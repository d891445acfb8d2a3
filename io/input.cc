#include "io/input.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "io/compression.h"
#include "io/encoding.h"
#include "io/off.h"
#include "io/other_formats.h"
#include "io/stl.h"
#include "io/text.h"

namespace meshgauge {
namespace {

using namespace std::string_view_literals;

constexpr size_t kHeadBytes = 4096;
constexpr int kMostCompressionLayers = 3;

std::string_view trim_front(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
}

std::string_view first_word(std::string_view text) {
  text = trim_front(text);
  return text.substr(0, text.find_first_of(" \t\r\n"));
}

std::string_view without_leading_comments(std::string_view text) {
  for (text = trim_front(text); text.starts_with('#'); text = trim_front(text)) {
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
  return text;
}

bool has_control_bytes(std::string_view text) {
  return std::ranges::any_of(text, [](char byte) { return byte >= 0 && byte < '\t'; });
}

bool starts_like_obj(std::string_view head) {
  const std::string_view word = first_word(head);
  return word.starts_with('#') || word == "v" || word == "o" || word == "g" || word == "mtllib" ||
         word == "usemtl";
}

// Things that end up under a mesh's name.
void refuse_impostors(std::string_view head) {
  static constexpr auto kSignatures = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"version https://git-lfs", "a Git LFS pointer, not the mesh itself; run 'git lfs pull'"},
      {"/annex/objects/", "a git-annex pointer, not the mesh itself; run 'git annex get'"},
      {"PK\x03\x04", "a binary zip archive; unpack it first"},
      {"Rar!\x1A", "a binary RAR archive; unpack it first"},
      {"7z\xBC\xAF", "a binary 7-Zip archive; unpack it first"},
      {"\xFD\x37zXZ", "compressed with xz; pipe it through 'xz -dc'"},
      {"BZh", "compressed with bzip2; pipe it through 'bzip2 -dc'"},
      {"\177ELF", "a binary ELF program or object file, not a mesh"},
      {"\x64\x86", "a compiler's binary object file (COFF), not a mesh"},
      {"\x4C\x01", "a compiler's binary object file (COFF), not a mesh"},
      {"\0\5\26\7"sv, "binary macOS metadata (AppleDouble), not the mesh itself"},
  });
  for (const auto& [signature, what] : kSignatures) {
    if (head.starts_with(signature)) throw Error(ErrorCode::kNotAMesh, "the file is " + std::string(what));
  }
  constexpr size_t kTarMark = 257;
  if (head.size() > kTarMark && head.substr(kTarMark).starts_with("ustar") && has_control_bytes(head)) {
    throw Error(ErrorCode::kNotAMesh, "the file is a binary tar archive; unpack it first");
  }
  if (trim_front(head).starts_with('<')) {
    const bool is_page = lower_case(head).find("html") != std::string::npos;
    throw Error(ErrorCode::kNotAMesh,
                is_page ? "the file is an HTML page, not a mesh; the download may have failed"
                        : "the file is XML or HTML, not a mesh in a supported format");
  }
}

// A name counts only if neither the user nor the content has named a format.
void refuse_other_formats(const Input& input, std::string_view head, std::optional<Format> format) {
  // The header of a binary STL may start with the name of any program.
  const bool should_be_stl = format ? format == Format::kStl : format_of_name(input.path) == Format::kStl;
  if (should_be_stl && has_control_bytes(head) && stl_count_is_plausible(head, input.source.size())) return;
  const OtherFormat* other = other_format_of_content(head);
  if (other == nullptr && !format) other = other_format_of_name(input.path);
  if (other != nullptr && other->refusal().code() == ErrorCode::kUnsupported) throw other->refusal();
}

bool is_text_stl(std::string_view head) {
  const std::string lower = lower_case(trim_front(head));
  const size_t facet = std::min(lower.find("facet"), lower.find("endsolid"));
  if (!lower.starts_with("solid") && facet != 0) return false;
  // A binary file's header may say anything, but the count after it holds control bytes.
  return !has_control_bytes(head.substr(0, kStlHeaderBytes + kStlFacetBytes)) ||
         (facet != std::string::npos && lower.find("vertex", facet) != std::string::npos);
}

bool is_json_object(std::string_view head) {
  head = trim_front(head);
  return head.starts_with('{') && trim_front(head.substr(1)).find_first_of("\"}") == 0;
}

std::optional<Format> format_of_content(std::string_view head) {
  if (head.starts_with("glTF") || is_json_object(head)) return Format::kGltf;
  if (lower_case(first_word(head)) == "ply") return Format::kPly;
  const std::string_view word = first_word(without_leading_comments(head));
  if (is_off_keyword(word)) return Format::kOff;
  if (is_text_stl(head)) return Format::kStl;
  if (!word.empty() && starts_like_obj(word)) return Format::kObj;
  return std::nullopt;
}

bool take_if_binary_stl(Input& input, std::string_view head) {
  // A near miss by chance is likelier than an STL that is odd and also starts like another format.
  const std::optional<Format> announced = format_of_content(head);
  const bool may_be_odd = has_control_bytes(head) && !is_wide_text(head) && announced != Format::kPly &&
                          announced != Format::kOff && announced != Format::kGltf;
  auto standard = may_be_odd ? as_standard_stl(input.source, input.warnings) : std::nullopt;
  if (standard) {
    input.source = std::move(*standard);
  } else if (!stl_count_matches(head, input.source.size())) {
    return false;
  }
  input.format = Format::kStl;
  input.is_binary_stl = true;
  return true;
}

// What is left when the content names no format.
Format format_by_default(const Input& input, std::string_view head) {
  const std::optional<Format> named = format_of_name(input.path);
  head = without_padding(head);
  if ((head.empty() || has_control_bytes(head)) && !starts_like_obj(head)) {
    if (named == Format::kStl || has_whole_stl_facets(input.source.size())) return Format::kStl;
    throw Error(ErrorCode::kNotAMesh, "the file holds binary data in no supported format");
  }
  return named.value_or(Format::kObj);
}

}  // namespace

std::string plain_name(std::string_view path) {
  std::string name = lower_case(path);
  for (const std::string_view wrapper : {".gz", ".zst", ".zstd"}) {
    if (name.ends_with(wrapper)) name.resize(name.size() - wrapper.size());
  }
  return name;
}

std::optional<Format> format_of_name(std::string_view path) {
  const std::string name = plain_name(path);
  if (name.ends_with(".glb")) return Format::kGltf;
  for (size_t index = 0; index < kFormatNames.size(); ++index) {
    if (name.ends_with("." + std::string(kFormatNames[index]))) return static_cast<Format>(index);
  }
  return std::nullopt;
}

std::string Input::folder() const {
  const size_t slash = path.rfind('/');
  return slash == std::string::npos ? "./" : path.substr(0, slash + 1);
}

Input identify(Source source, const std::string& path, std::optional<Format> format) {
  const uint64_t stored_bytes = source.size();
  Input input{std::move(source), path, stored_bytes};
  std::string head = input.source.peek(0, kHeadBytes);
  const bool may_be_stl = format.value_or(Format::kStl) == Format::kStl;
  for (int layer = 0;; ++layer) {
    // The header of a binary STL is free to look like anything else, so its length decides.
    if (may_be_stl && take_if_binary_stl(input, head)) return input;
    auto content =
        layer < kMostCompressionLayers ? decompressed(input.source, head, input.warnings) : std::nullopt;
    if (!content) break;
    input.source = std::move(*content);
    head = input.source.peek(0, kHeadBytes);
  }
  if (normalize_encoding(input.source, head)) head = input.source.peek(0, kHeadBytes);
  if (input.source.size() == 0) throw Error(ErrorCode::kEmpty, "the file is empty");
  if (!format) format = format_of_content(head);
  refuse_other_formats(input, head, format);
  refuse_impostors(head);
  input.format = format ? *format : format_by_default(input, head);
  input.is_binary_stl = input.format == Format::kStl && !is_text_stl(head) && has_control_bytes(head);
  if (input.format == Format::kObj) drop_trailing_padding(input.source);
  return input;
}

}  // namespace meshgauge
