#include "io/input.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "io/bytes/archive/tar.h"
#include "io/bytes/archive/zip.h"
#include "io/bytes/compression.h"
#include "io/bytes/encoding.h"
#include "io/formats/points/points.h"
#include "io/formats/stl/stl.h"
#include "io/formats/three_mf/package.h"
#include "io/head.h"
#include "io/lines/read.h"
#include "io/other_formats.h"
#include "io/text.h"

namespace meshgauge {
namespace {

using namespace std::string_view_literals;

constexpr size_t kHeadBytes = 4096;
constexpr int kMaxCompressionLayers = 3;

bool is_xml(const Format* format) { return format == &kColladaFormat || format == &kUrdfFormat; }

bool is_web_page(std::string_view head) {
  return lower_case(head).find("html") != std::string::npos && !is_xml(format_of_content(head));
}

// Things that end up under a mesh's name.
void refuse_impostors(std::string_view head, const Format* format) {
  static constexpr auto kSignatures = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"version https://git-lfs", "a Git LFS pointer, not the mesh itself; run 'git lfs pull'"},
      {"/annex/objects/", "a git-annex pointer, not the mesh itself; run 'git annex get'"},
      {"Rar!\x1A", "a binary RAR archive; unpack it first"},
      {"7z\xBC\xAF", "a binary 7-Zip archive; unpack it first"},
      {"\177ELF", "a binary ELF program or object file, not a mesh"},
      {"\x64\x86", "a compiler's binary object file (COFF), not a mesh"},
      {"\x4C\x01", "a compiler's binary object file (COFF), not a mesh"},
      {"\0\5\26\7"sv, "binary macOS metadata (AppleDouble), not the mesh itself"},
  });
  for (const auto& [signature, what] : kSignatures) {
    if (head.starts_with(signature)) throw Error(ErrorCode::kNotAMesh, "the file is " + std::string(what));
  }
  const bool is_zip = starts_like_zip(head) && format != &kThreeMfFormat && format != &kPointListFormat;
  if (is_zip || starts_like_tar(head)) {
    throw Error(ErrorCode::kNotAMesh,
                fmt::format("the file is a binary {0} archive; name a mesh in it, as in parts.{0}/lid.stl",
                            is_zip ? "zip" : "tar"));
  }
  // The comments that open a URDF often link to pages, and its reader names what else the file may be.
  if (trim_front(head).starts_with('<') && format != &kUrdfFormat && (!is_xml(format) || is_web_page(head))) {
    throw Error(ErrorCode::kNotAMesh,
                is_web_page(head) ? "the file is an HTML page, not a mesh; the download may have failed"
                                  : "the file is XML or HTML, not a mesh in a supported format");
  }
}

// A name counts only if neither the user nor the content has named a format.
void refuse_other_formats(const Input& input, std::string_view head, const Format* format) {
  // The header of a binary STL may start with the name of any program.
  const bool should_be_stl = (format != nullptr ? format : format_of_name(input.path)) == &kStlFormat;
  if (should_be_stl && has_control_bytes(head) && stl_count_is_plausible(head, input.source.size())) return;
  if (format != nullptr && format->is_available != nullptr) return;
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

// Only the directory at its end tells a 3MF from another zip.
const Format* format_of_zip(const Input& input) {
  if (has_unread_extension(input.path)) return nullptr;
  const bool is_3mf =
      format_of_name(input.path) == &kThreeMfFormat || three_mf::is_package(read_zip_directory(input.source));
  return is_3mf ? &kThreeMfFormat : nullptr;
}

void settle_format(Input& input, std::string head, const Format* format) {
  if (normalize_encoding(input.source, head)) head = input.source.peek(0, kHeadBytes);
  if (input.source.size() == 0) throw Error(ErrorCode::kEmpty, "the file is empty");
  if (format == nullptr) format = starts_like_zip(head) ? format_of_zip(input) : format_of_content(head);
  refuse_other_formats(input, head, format);
  // Comments may push the first element of XML out of sight.
  refuse_impostors(head, format != nullptr ? format : format_of_name(input.path));
  input.format = format != nullptr ? format : format_by_default(input, head);
  input.is_binary_stl = input.format == &kStlFormat && !is_text_stl(head) && has_control_bytes(head);
  if (input.format == &kObjFormat) drop_trailing_padding(input.source);
}

enum class Streamed : uint8_t { kUntouched, kRead, kDeclined };

// Only OBJ's reader never declines, so the others are tried only on a text that can be had again.
Streamed try_streaming(Stream& text, bool can_restart, const Format* format, const Streaming& streaming,
                       Input& input) {
  const std::string_view start = text.peek(streaming.min_bytes);
  const std::string head(start.substr(0, kHeadBytes));
  if (start.size() < streaming.min_bytes || has_control_bytes(head) || is_wide_text(head) ||
      compression_of(head)) {
    return Streamed::kUntouched;
  }
  input.source = Source(HostBuffer<char>(std::span(start)));
  settle_format(input, head, format);
  const std::optional<lines::Layout> layout = lines::layout_of(input, streaming.options);
  if (!layout || (!can_restart && input.format != &kObjFormat)) return Streamed::kUntouched;
  if (head.starts_with(kByteOrderMark)) text.consume(kByteOrderMark.size());
  const auto bytes = std::make_shared<std::atomic<uint64_t>>(0);
  if (streaming.on_start) streaming.on_start(*input.format, bytes);
  Workers workers(streaming.threads);
  std::optional<HostMesh> mesh = lines::read_chunks(*layout, {.stream = &text, .bytes_read = bytes.get()},
                                                    input, streaming.options, workers);
  if (!mesh) return Streamed::kDeclined;
  input.streamed_mesh = std::make_unique<HostMesh>(std::move(*mesh));
  input.streamed_bytes = text.position();
  return Streamed::kRead;
}

}  // namespace

void identify(const OpenedFile& file, const Format* format, const Streaming* streaming, Input& input) {
  if (file.pipe && streaming != nullptr &&
      try_streaming(*file.pipe, false, format, *streaming, input) == Streamed::kRead) {
    input.stored_bytes = file.pipe->position();
    return;
  }
  Source source = file.whole();
  input.stored_bytes = source.size();
  // Layers of compression share one limit, or each would multiply the last.
  const uint64_t outermost_bytes =
      std::min(source.size(), input.archive ? input.archive->stored_bytes() : UINT64_MAX);
  const bool may_be_stl = format == nullptr || format == &kStlFormat;
  for (int layer = 0;; ++layer) {
    input.source = source;
    std::string head = source.peek(0, kHeadBytes);
    // The header of a binary STL is free to look like anything else, so its length decides.
    if (may_be_stl && take_if_binary_stl(input, head)) return;
    const std::optional<Compression> compression = compression_of(head);
    if (layer == kMaxCompressionLayers || !compression) return settle_format(input, std::move(head), format);
    std::shared_ptr<Stream> content = decompressing_file(*compression, source, outermost_bytes);
    const Streamed streamed = streaming == nullptr ? Streamed::kUntouched
                                                   : try_streaming(*content, true, format, *streaming, input);
    if (streamed == Streamed::kDeclined) content = decompressing_file(*compression, source, outermost_bytes);
    if (streamed != Streamed::kRead) source = content->hold_rest();
    input.warnings.merge(content->warnings());
    if (streamed == Streamed::kRead) return;
  }
}

Input identify(Source source, const std::string& path, const Format* format) {
  Input input{.path = path};
  identify({std::move(source)}, format, nullptr, input);
  return input;
}

}  // namespace meshgauge
