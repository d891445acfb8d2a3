#include "io/write/mesh/original.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/head.h"
#include "io/text.h"

namespace meshgauge {
namespace {

bool has_smoothing_groups(const Input& input) {
  const HostBuffer<char> bytes = input.source.read_all();
  const std::string_view text(bytes.data(), bytes.size());
  for (size_t at = 0; (at = text.find("\ns ", at)) != std::string_view::npos; ++at) {
    const std::string_view group = first_word(text.substr(at + 2));
    if (group != "off" && group != "0") return true;
  }
  return false;
}

}  // namespace

bool is_text(const Input& input) {
  if (input.format == &kPlyFormat) return ply::read_header(input.source).encoding == ply::Encoding::kText;
  return input.format == &kStlFormat && !input.is_binary_stl;
}

std::vector<std::string> remarks_of(const Input& input) {
  std::vector<std::string> remarks;
  if (input.format == &kPlyFormat) {
    for (const std::string& line : ply::read_header(input.source).remarks) {
      remarks.push_back(line.starts_with("comment") || line.starts_with("obj_info") ? line
                                                                                    : "comment " + line);
    }
  } else if (input.format == &kObjFormat) {
    const std::string head = input.source.peek(0, kChunkBytes);
    for (std::string_view text = trim_front(head); text.starts_with('#'); text = trim_front(text)) {
      const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
      remarks.emplace_back(line);
      text.remove_prefix(line.size());
    }
  }
  return remarks;
}

std::vector<std::string> ply_losses(
    const Input& input, const std::function<bool(const ply::Element&, const ply::Property&)>& is_kept) {
  std::vector<std::string> losses;
  for (const ply::Element& element : ply::read_header(input.source).elements) {
    if (element.count == 0) continue;
    if (element.kind != ply::ElementKind::kVertex && element.kind != ply::ElementKind::kFace) {
      losses.push_back("the element " + quote(element.name));
      continue;
    }
    std::string names;
    for (const ply::Property& property : element.properties) {
      if (!is_kept(element, property)) names += " " + property.name;
    }
    if (!names.empty())
      losses.push_back("the " + printable(element.name) + " properties " + quote(names.substr(1)));
  }
  return losses;
}

bool is_read(const ply::Element& element, const ply::Property& property) {
  using enum ply::Role;
  const ply::Role role = property.role;
  if (role >= kRed && role <= kAlpha) return element.has_colours();
  if (element.kind != ply::ElementKind::kVertex) return role == kIndices || role == kCornerTexcoords;
  if (role >= kNx && role <= kNz) return element.has_normals();
  return role == kU || role == kV ? element.has_texcoords() : role <= kZ;
}

std::vector<std::string> unread_content(const Input& input, const MeshInfo& info) {
  std::vector<std::string> unread(info.unread.begin(), info.unread.end());
  if (input.format == &kPlyFormat) unread = ply_losses(input, is_read);
  if (info.lines > 0) unread.emplace_back("lines");
  if (info.points > 0 && info.faces > 0) unread.emplace_back("points");
  return unread;
}

std::vector<std::string> losses_by_warnings(const MeshInfo& info) {
  std::vector<std::string> losses;
  for (const Warning& warning : info.warnings.sorted()) {
    if (warning.code != "decimal_comma" && warning.code != "line_layout" && warning.code != "tangled_face") {
      losses.push_back("what the warning " + warning.code + " is about");
    }
  }
  return losses;
}

std::vector<std::string> irreplaceable_content(const Input& input, const MeshInfo& info) {
  std::vector<std::string> losses;
  if (input.format->unit || input.format->states_unit) losses.emplace_back("the structure of its scene");
  if (input.format == &kObjFormat && info.normals == 0 && has_smoothing_groups(input)) {
    losses.emplace_back("its smoothing groups");
  }
  if (input.format == &kPlyFormat) {
    const auto is_as_deep = [](const ply::Element& /*element*/, const ply::Property& property) {
      return property.role < ply::Role::kRed || property.role > ply::Role::kAlpha ||
             property.type == Scalar::kUint8;
    };
    for (const std::string& loss : ply_losses(input, is_as_deep)) {
      if (!loss.starts_with("the element")) losses.push_back("the precision of " + loss);
    }
  }
  std::ranges::copy(losses_by_warnings(info), std::back_inserter(losses));
  return losses;
}

void refuse_to_replace(const Input& input, const std::vector<std::string>& losses) {
  if (losses.empty()) return;
  throw Error(ErrorCode::kUsage,
              fmt::format("the output is also the input {}, which would lose {}. Write to another file",
                          quote(input.path), fmt::join(losses, "; ")));
}

}  // namespace meshgauge
