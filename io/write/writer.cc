#include "io/write/writer.h"

#include <algorithm>

#include "io/text.h"
#include "mesh/surface_box.h"

namespace meshgauge {
namespace {

using enum MeshWriter::Numbers;

constexpr auto kWriters = std::to_array<MeshWriter>({
    {"obj", &kObjFormat, write_obj},
    {"stl", &kStlFormat, write_stl, kFloatsUnlessText, Faces::kTriangles, false},
    {"ply", &kPlyFormat, write_ply},
    {"off", &kOffFormat, write_off},
    {"glb", &kGltfFormat, write_glb, kFloats, Faces::kTriangles, true, true},
    {"3mf", &kThreeMfFormat, write_three_mf, kDoubles, Faces::kTriangles, false},
});

}  // namespace

Vec3 MeshWriter::origin_for(const HostMesh& mesh) const {
  // Up to so many diagonals out, floats move a vertex by under 1e-5 of one.
  constexpr double kFarthestWithoutOrigin = 64;
  if (!holds_origin) return {};
  const Box box = surface_box_of(mesh);
  const double diagonal = box.diagonal();
  if (diagonal == 0 || max_component(abs_components(box.center())) <= kFarthestWithoutOrigin * diagonal)
    return {};
  // A round number, which a viewer's own floats are likely to hold exactly.
  const double step = std::ldexp(1.0, std::ilogb(diagonal));
  const Vec3 steps = box.center() / step;
  return Vec3{std::round(steps.x), std::round(steps.y), std::round(steps.z)} * step;
}

void move_positions(HostMesh& mesh, Vec3 by) {
  if (by == Vec3{}) return;
  for (Vec3& position : mesh.positions) position += by;
}

std::span<const std::string_view> written_extensions() {
  static constexpr auto kExtensions = [] {
    std::array<std::string_view, kWriters.size()> each;
    std::ranges::transform(kWriters, each.begin(), &MeshWriter::extension);
    return each;
  }();
  return kExtensions;
}

const MeshWriter* writer_for(std::string_view extension) {
  const auto* found = std::ranges::find(kWriters, lower_case(extension), &MeshWriter::extension);
  return found == kWriters.end() ? nullptr : found;
}

std::string as_line_of_text(std::string_view name) {
  std::string text = as_utf8(trimmed(name));
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_last = at + 1 == text.size();
    const bool is_control = static_cast<uint8_t>(text[at]) < ' ' || text[at] == '\x7F';
    const bool starts_comment =
        text[at] == '#' && (at == 0 || text[at - 1] == ' ') && (is_last || text[at + 1] == ' ');
    if (is_control || starts_comment || (is_last && text[at] == '\\')) text[at] = '_';
  }
  // Python ends lines at these too.
  for (const std::string_view line_end : {"\u0085", "\u2028", "\u2029"}) {
    for (size_t at = 0; (at = text.find(line_end, at)) != std::string::npos;) {
      text.replace(at, line_end.size(), "_");
    }
  }
  return text.empty() && !name.empty() ? "_" : text;
}

Contents respelling(const Labels& labels, std::string (*spelt)(std::string_view)) {
  const auto changes = [&](const std::string& name) { return spelt(name) != as_utf8(name); };
  return std::ranges::any_of(labels.names(), changes) ? content::kOddCharacters : 0;
}

}  // namespace meshgauge
