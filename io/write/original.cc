#include "io/write/original.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "io/formats/stl/stl.h"
#include "io/head.h"
#include "io/scan.h"
#include "io/text.h"

namespace meshgauge {
namespace {

constexpr std::string_view kZbrushColours = "#MRGB ";

std::vector<double> numbers_after_keyword(std::string_view line) {
  std::vector<double> numbers;
  line.remove_prefix(first_word(line).size());
  for (; !(line = trim_front(line)).empty(); line.remove_prefix(first_word(line).size())) {
    if (double value = 0; std::from_chars(line.begin(), line.end(), value).ec == std::errc())
      numbers.push_back(value);
  }
  return numbers;
}

// What an OBJ's reader passes over without a warning.
std::set<std::string> passed_over_in_obj(const Input& input, bool has_normals) {
  const HostBuffer<char> bytes = input.source.read_all();
  std::set<std::string> losses;
  for_each_line({bytes.data(), bytes.size()}, [&](std::string_view line) {
    const std::string keyword = lower_case(first_word(line));
    if (keyword != "s" && keyword != "v" && keyword != "vt") return;
    const std::vector<double> numbers = numbers_after_keyword(line);
    const auto is_odd_level = [](double level) { return level > 1 && level != floor(level); };
    if (keyword == "s" && !has_normals && !numbers.empty() && numbers[0] != 0)
      losses.insert("its smoothing groups");
    if (keyword == "vt" && numbers.size() > 2 && numbers[2] != 0)
      losses.insert("the third values of its UVs");
    if (keyword == "v" && numbers.size() == 4 && numbers[3] != 1) losses.insert("its vertices' weights");
    if (keyword == "v" && numbers.size() > 4 && std::any_of(numbers.begin() + 3, numbers.end(), is_odd_level))
      losses.insert("its colours above 1");
  });
  return losses;
}

// Comments on lines of their own can be written again, but those after data have lost their place.
bool has_comments_after_data(const Input& input) {
  const HostBuffer<char> bytes = input.source.read_all();
  bool has_any = false;
  for_each_line({bytes.data(), bytes.size()}, [&](std::string_view line) {
    const size_t mark = line.find('#');
    has_any = has_any || (mark != std::string_view::npos && mark > 0 && is_blank(line[mark - 1]));
  });
  return has_any;
}

std::vector<std::string> comment_lines(std::string_view text) {
  std::vector<std::string> comments;
  for_each_line(text, [&](std::string_view line) {
    if (!line.starts_with('#') || line.starts_with(kZbrushColours)) return;
    std::string& comment = comments.emplace_back(trimmed(line));
    if (comment.ends_with('\\')) comment.back() = '/';  // Other readers would go on with the next line.
  });
  return comments;
}

// They follow the vertices, as comments.
bool has_zbrush_colours(const Input& input) {
  if (input.source.size() > kChunkBytes &&
      lower_case(input.source.peek(0, 1024)).find("zbrush") == std::string::npos)
    return false;
  const HostBuffer<char> bytes = input.source.read_all();
  return std::string_view(bytes.data(), bytes.size()).find(kZbrushColours) != std::string_view::npos;
}

}  // namespace

bool is_text(const Input& input) {
  if (input.format == &kPlyFormat) return ply::read_header(input.source).encoding == ply::Encoding::kText;
  return input.format == &kStlFormat && !input.is_binary_stl;
}

std::vector<std::string> remarks_of(const Input& input, bool looks_throughout) {
  std::vector<std::string> remarks;
  if (input.format == &kPlyFormat) {
    for (const std::string& line : ply::read_header(input.source).remarks) {
      remarks.push_back(line.starts_with("comment") || line.starts_with("obj_info") ? line
                                                                                    : "comment " + line);
    }
  } else if (input.format == &kObjFormat) {
    const std::string text = input.source.peek(0, looks_throughout ? input.source.size() : kChunkBytes);
    const size_t rest = looks_throughout ? 0 : without_leading_comments(text).size();
    remarks = comment_lines(std::string_view(text).substr(0, text.size() - rest));
  } else if (input.format == &kOffFormat) {
    remarks = comment_lines(input.source.peek(0, looks_throughout ? input.source.size() : kChunkBytes));
  } else if (input.is_binary_stl) {
    // Those words would make it pass for text, or change what its colours mean.
    const std::string header = input.source.peek(0, 80);
    if (header.find("COLOR=") == std::string::npos) {
      remarks.push_back(lower_case(trim_front(header)).starts_with("solid")
                            ? std::string(trim_front(header).substr(5))
                            : header);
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

std::optional<std::string> texture_in_ply_remark(std::string_view remark) {
  constexpr std::string_view kKeyword = "texturefile";
  const std::string_view text = trim_front(remark.substr(first_word(remark).size()));
  if (lower_case(first_word(text)) != kKeyword) return std::nullopt;
  return std::string(trimmed(text.substr(kKeyword.size())));
}

std::vector<std::string> textures_of_ply(const Input& input) {
  std::vector<std::string> names;
  for (const std::string& remark : remarks_of(input)) {
    if (const std::optional<std::string> name = texture_in_ply_remark(remark)) names.push_back(*name);
  }
  return names;
}

std::vector<std::string> ply_uv_losses(const Input& input) {
  using enum ply::Role;
  for (const ply::Element& element : ply::read_header(input.source).elements) {
    for (const ply::Property& property : element.properties) {
      const bool is_uv = property.role == kU || property.role == kV || property.role == kCornerTexcoords;
      if (is_uv && property.type == Scalar::kFloat64) return {"the double precision of its UVs"};
    }
  }
  return {};
}

std::vector<std::string> unread_content(const Input& input, const MeshInfo& info) {
  std::vector<std::string> unread(info.unread.begin(), info.unread.end());
  if (input.format == &kPlyFormat) unread = ply_losses(input, is_read);
  if (input.format == &kObjFormat && has_zbrush_colours(input)) unread.emplace_back("ZBrush's colours");
  if (info.lines > 0) unread.emplace_back("lines");
  if (info.points > 0 && info.faces > 0) unread.emplace_back("points");
  return unread;
}

std::vector<std::string> losses_by_warnings(const MeshInfo& info) {
  std::vector<std::string> losses;
  for (const Warning& warning : info.warnings.sorted()) {
    if (warning.code != "decimal_comma" && warning.code != "line_layout" && warning.code != "tangled_face" &&
        !warning.code.ends_with("_texture")) {
      losses.push_back(fmt::format("what the warning {} is about ({})", warning.code, warning.message));
    }
  }
  return losses;
}

std::vector<std::string> irreplaceable_content(const Input& input, const MeshInfo& info) {
  std::vector<std::string> losses;
  if (input.format->unit || input.format->states_unit) losses.emplace_back("the structure of its scene");
  if (input.format == &kObjFormat)
    std::ranges::copy(passed_over_in_obj(input, info.normals > 0), std::back_inserter(losses));
  if ((input.format == &kObjFormat || input.format == &kOffFormat) && has_comments_after_data(input))
    losses.emplace_back("the comments at the ends of its lines");
  if (input.is_binary_stl && has_stl_facet_tags(input.source)) losses.emplace_back("its facets' attributes");
  if (input.format == &kPlyFormat) {
    const auto is_as_deep = [](const ply::Element& /*element*/, const ply::Property& property) {
      return property.role < ply::Role::kRed || property.role > ply::Role::kAlpha ||
             property.type == Scalar::kUint8;
    };
    for (const std::string& loss : ply_losses(input, is_as_deep)) {
      if (!loss.starts_with("the element")) losses.push_back("the precision of " + loss);
    }
    std::ranges::copy(ply_uv_losses(input), std::back_inserter(losses));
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
