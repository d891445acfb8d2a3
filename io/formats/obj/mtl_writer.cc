#include "io/formats/obj/mtl_writer.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/bytes/source.h"
#include "io/text.h"
#include "io/write/writer.h"

namespace meshgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFirstLine = "# Written by meshgauge\n";

// Of an OBJ that this program wrote, which names its library before any vertex.
bool names_library(const fs::path& obj, const fs::path& library) {
  constexpr size_t kHeadBytes = size_t{1} << 20;
  std::error_code ignored;
  const std::string line = "mtllib " + library.filename().string() + '\n';
  return fs::is_regular_file(obj, ignored) &&
         Source::open_regular(obj).peek(0, kHeadBytes).find(line) != std::string::npos;
}

}  // namespace

std::string texture_from(const fs::path& folder, const fs::path& source_folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const bool is_absolute = name.starts_with('/') || name.find(':') != std::string::npos;
  return as_line_of_text(is_absolute ? name : fs::proximate(source_folder / name, folder).string());
}

void turn_face_colours_into_materials(HostMesh& mesh) {
  constexpr size_t kMaxMaterials = 4096;
  MeshInfo& info = mesh.info;
  if (mesh.face_colours.empty() || !info.materials.names().empty()) return;
  const OutgoingMesh coloured(mesh, Faces::kTriangles);
  Labels labels;
  std::map<std::string, Material> materials;
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const Rgba colour = *coloured.flat_colour(triangle);
    if (triangle > 0 && colour == *coloured.flat_colour(triangle - 1)) continue;
    const std::string name = fmt::format("colour_{:02X}", fmt::join(colour.levels(), ""));
    labels.begin(name, triangle);
    materials[name].colour = colour;
    if (materials.size() > kMaxMaterials) return;
  }
  labels.end(mesh.triangles.size());
  info.materials = std::move(labels);
  info.materials_by_name = std::move(materials);
  mesh.face_colours = {};
}

std::string mtl_text(const OutgoingMesh& mesh, const fs::path& source_folder, const fs::path& folder) {
  const std::vector<std::string>& names = mesh.info.materials.names();
  std::string text(names.empty() ? "" : kFirstLine);
  for (uint32_t number = 0; number < names.size(); ++number) {
    const Material& material = mesh.material(number);
    text += fmt::format("\nnewmtl {}\n", as_line_of_text(names[number]));
    if (const std::optional<Rgba>& colour = material.colour) {
      text += fmt::format("Kd {} {} {}\n", colour->red, colour->green, colour->blue);
      if (colour->alpha < 1) text += fmt::format("d {}\n", colour->alpha);
    }
    if (const std::optional<Vec3>& light = material.emission) {
      text += fmt::format("Ke {} {} {}\n", light->x, light->y, light->z);
    }
    if (!material.texture.empty()) {
      text += fmt::format("map_Kd {}\n", texture_from(folder, source_folder, material.texture));
    }
  }
  return text;
}

bool is_own_mtl(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) &&
         Source::open_regular(path).peek(0, kFirstLine.size()) == kFirstLine;
}

fs::path mtl_path_for(const fs::path& obj, std::string_view text) {
  for (int attempt = 0;; ++attempt) {
    const std::string stem = attempt == 0 ? obj.stem() : obj.filename();
    const std::string number = attempt < 2 ? "" : fmt::format(".{}", attempt);
    const fs::path path = obj.parent_path() / (as_line_of_text(stem) + number + ".mtl");
    std::error_code ignored;
    if (!fs::exists(path, ignored)) return path;
    if (!is_own_mtl(path)) continue;
    if (names_library(obj, path) || Source::open_regular(path).peek(0, text.size() + 1) == text) return path;
  }
}

}  // namespace meshgauge
