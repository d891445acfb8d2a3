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

class MtlWriter {
 public:
  MtlWriter(fs::path source_folder, const fs::path& obj)
      : source_folder_(std::move(source_folder)), folder_(fs::absolute(obj).parent_path()) {}

  MaterialLibrary library;

  void add(const std::string& name, const Material& material) {
    std::string& text = library.text;
    text += fmt::format("{}\nnewmtl {}\n", text.empty() ? kFirstLine : "", as_line_of_text(name));
    if (material.colour || material.map(MapKind::kBaseColour) != nullptr) {
      const Rgba colour = material.colour.value_or(Rgba());
      text += fmt::format("Kd {} {} {}\n", colour.red, colour.green, colour.blue);
      if (colour.alpha < 1) text += fmt::format("d {}\n", colour.alpha);
    }
    if (const std::optional<Vec3>& light = material.emission)
      text += fmt::format("Ke {} {} {}\n", light->x, light->y, light->z);
    if (material.metallic.value_or(0) != 0) text += fmt::format("Pm {}\n", *material.metallic);
    if (material.roughness.value_or(1) != 1) text += fmt::format("Pr {}\n", *material.roughness);
    text += material.mtl_lines;
    for (const TextureMap& map : material.maps) add_map(map, map.kind);
    const TextureMap* base = material.map(MapKind::kBaseColour);
    if ((material.blends_by_map || material.alpha_cutoff) && base != nullptr &&
        material.map(MapKind::kOpacity) == nullptr)
      add_map(*base, MapKind::kOpacity);
    if (material.alpha_cutoff) library.lost |= content::kMapping;
  }

 private:
  void add_map(const TextureMap& map, MapKind kind) {
    using enum MapKind;
    static const std::map<MapKind, const char*> keywords{
        {kBaseColour, "map_Kd"}, {kOpacity, "map_d"},   {kEmission, "map_Ke"},  {kNormal, "norm"},
        {kBump, "map_Bump"},     {kMetallic, "map_Pm"}, {kRoughness, "map_Pr"}, {kSpecular, "map_Ks"}};
    const std::string keyword = keywords.contains(kind) ? keywords.at(kind) : map.mtl_keyword;
    const std::string file = !keyword.empty() && map.uv_set == 0 ? file_for(map.image) : "";
    if (file.empty()) {
      library.lost |= map.image->is_missing ? content::kTextures : content::kSomeMaps;
      return;
    }
    std::string& text = library.text += keyword;
    const auto [offset, scale, rotation] = map.transform.with_v_flipped();
    if (scale != Vec2{1, 1}) text += fmt::format(" -s {:.14g} {:.14g} 1", scale.x, scale.y);
    if (offset != Vec2{0, 0}) text += fmt::format(" -o {:.14g} {:.14g} 0", offset.x, offset.y);
    if (map.wrap_u == Wrap::kClamp && map.wrap_v == Wrap::kClamp) text += " -clamp on";
    if (map.strength != 1) text += fmt::format(" -bm {}", map.strength);
    text += fmt::format(" {}\n", file);
    if (rotation != 0 || map.wrap_u != map.wrap_v || map.wrap_u == Wrap::kMirror || map.is_pixelated)
      library.lost |= content::kMapping;
  }

  // Empty if there is nothing to name.
  std::string file_for(const std::shared_ptr<const Image>& image) {
    if (image->is_missing)
      return image->is_embedded ? "" : texture_from(folder_, source_folder_, image->name);
    // A reader follows no path that leads out of the model's folder.
    const fs::path way = image->path.empty() ? "" : fs::proximate(image->path, folder_);
    if (!way.empty() && (*way.begin() != ".." || image->bytes.empty())) return as_line_of_text(way.string());
    if (image->bytes.empty()) return "";
    // Named by its content, so that it can replace no other image, and meshes in one folder share it.
    std::string stem = image->is_embedded ? "texture" : fs::path(image->name).stem().string().substr(0, 64);
    std::ranges::replace_if(
        stem, [](char letter) { return std::isalnum(static_cast<uint8_t>(letter)) == 0; }, '_');
    std::string name = fmt::format("{}-{:016x}.{}", stem, image->checksum, image->format);
    library.unpacked.emplace(name, image);
    return name;
  }

  fs::path source_folder_;
  fs::path folder_;
};

}  // namespace

std::string texture_from(const fs::path& folder, const fs::path& source_folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const bool is_absolute = name.starts_with('/') || name.find(':') != std::string::npos;
  if (is_absolute) return as_line_of_text(name);
  // The way to a file that isn't there must not tell the names of the user's folders.
  const fs::path way = fs::proximate(source_folder / name, folder);
  const fs::path to_source = fs::proximate(source_folder / ".", folder);
  const bool names_folders =
      *way.begin() == ".." && to_source.native().find_first_not_of("./") != std::string::npos;
  std::error_code ignored;
  const bool is_of_use = !names_folders || fs::exists(source_folder / name, ignored);
  return as_line_of_text(is_of_use ? way.string() : name);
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

MaterialLibrary material_library_for(const OutgoingMesh& mesh, const fs::path& source_folder,
                                     const fs::path& obj) {
  MtlWriter writer(source_folder, obj);
  const std::vector<std::string>& names = mesh.info.materials.names();
  for (uint32_t number = 0; number < names.size(); ++number) writer.add(names[number], mesh.material(number));
  return std::move(writer.library);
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
