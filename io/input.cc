#include "io/input.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "io/compression.h"
#include "io/encoding.h"
#include "io/head.h"
#include "io/other_formats.h"
#include "io/stl/stl.h"
#include "io/text.h"

namespace meshgauge {
namespace {

using namespace std::string_view_literals;

constexpr size_t kHeadBytes = 4096;
constexpr int kMostCompressionLayers = 3;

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
void refuse_other_formats(const Input& input, std::string_view head, const Format* format) {
  // The header of a binary STL may start with the name of any program.
  const bool should_be_stl = (format != nullptr ? format : format_of_name(input.path)) == &kStlFormat;
  if (should_be_stl && has_control_bytes(head) && stl_count_is_plausible(head, input.source.size())) return;
  const OtherFormat* other = other_format_of_content(head);
  if (other == nullptr && format == nullptr) other = other_format_of_name(input.path);
  if (other != nullptr && other->refusal().code() == ErrorCode::kUnsupported) throw other->refusal();
}

bool take_if_binary_stl(Input& input, std::string_view head) {
  // A near miss by chance is likelier than an STL that is odd and also starts like another format.
  const Format* announced = format_of_content(head);
  const bool may_be_odd = has_control_bytes(head) && !is_wide_text(head) &&
                          (announced == nullptr || announced == &kStlFormat || announced == &kObjFormat);
  auto standard = may_be_odd ? as_standard_stl(input.source, input.warnings) : std::nullopt;
  if (standard) {
    input.source = std::move(*standard);
  } else if (!stl_count_matches(head, input.source.size())) {
    return false;
  }
  input.format = &kStlFormat;
  input.is_binary_stl = true;
  return true;
}

// What is left when the content names no format.
const Format* format_by_default(const Input& input, std::string_view head) {
  const Format* named = format_of_name(input.path);
  head = without_padding(head);
  if ((head.empty() || has_control_bytes(head)) && !starts_like_obj(head)) {
    if (named == &kStlFormat || has_whole_stl_facets(input.source.size())) return &kStlFormat;
    throw Error(ErrorCode::kNotAMesh, "the file holds binary data in no supported format");
  }
  return named != nullptr ? named : &kObjFormat;
}

}  // namespace

Input identify(Source source, const std::string& path, const Format* format) {
  const uint64_t stored_bytes = source.size();
  Input input{std::move(source), path, stored_bytes};
  std::string head = input.source.peek(0, kHeadBytes);
  const bool may_be_stl = format == nullptr || format == &kStlFormat;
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
  if (format == nullptr) format = format_of_content(head);
  refuse_other_formats(input, head, format);
  refuse_impostors(head);
  input.format = format != nullptr ? format : format_by_default(input, head);
  input.is_binary_stl = input.format == &kStlFormat && !is_text_stl(head) && has_control_bytes(head);
  if (input.format == &kObjFormat) drop_trailing_padding(input.source);
  return input;
}

}  // namespace meshgauge
