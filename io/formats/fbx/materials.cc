#include "io/formats/fbx/materials.h"

#include "io/bytes/base64.h"
#include "io/formats/fbx/properties.h"
#include "io/scene/scene.h"
#include "io/text.h"

namespace meshgauge::fbx {
namespace {

// The format's own measure is TransparentColor times TransparencyFactor, but exporters disagree on both. Most
// also write the result as Opacity. A material is invisible only if the two agree on that.
double opacity_of(const Object& material, const Properties& properties) {
  if (std::ranges::any_of(material.textures,
                          [](const auto& fed) { return fed.first.starts_with("Transparen"); }))
    return 1;
  const Vec3 colour = properties.vector("TransparentColor", {1, 1, 1});
  const auto transparency = [&](double usual_factor) {
    return properties.number("TransparencyFactor", usual_factor) * (colour.x + colour.y + colour.z) / 3;
  };
  if (!properties.has_own("Opacity")) return transparency(0) < 1 ? 1 - transparency(0) : 1;
  const double opacity = properties.number("Opacity", 1);
  return opacity <= 0 && transparency(1) <= 0 ? 1 : opacity;
}

std::string file_of(const Document& document, const Record& object) {
  for (const char* name : {"RelativeFilename", "FileName", "Filename"}) {
    if (!object.child(name).exists()) continue;
    if (std::string file = document.values(object.child(name))[0].text; !file.empty()) return file;
  }
  return {};
}

// The videos that hold their images, by the names of their files.
std::map<std::string, const Record*> embedded_images(const Document& document) {
  constexpr size_t kLongestEmptyValue = 16;
  std::map<std::string, const Record*> contents;
  for (const Record& video : document.root().child("Objects").all("Video")) {
    if (video.child("Content").values.size() > kLongestEmptyValue)
      contents.emplace(file_of(document, video), &video.child("Content"));
  }
  return contents;
}

// In a text they are base64, in one or more quoted pieces.
Source bytes_of(const Document& document, const Record& content) {
  if (content.values.starts_with('R'))
    return Source(HostBuffer<char>(std::span(document.values(content)[0].text)));
  std::string digits(content.values);
  std::erase_if(digits, [](char letter) { return letter == '"' || letter == ','; });
  std::optional<HostBuffer<char>> bytes = decode_base64(digits);
  if (!bytes) throw Error(ErrorCode::kCorrupt, "its content is not base64");
  return Source(std::move(*bytes));
}

// The standard properties, and then those of Maya's and 3ds Max's physical materials.
MapKind kind_fed_by(const std::string& property) {
  using enum MapKind;
  static constexpr auto kEndings =
      std::to_array<std::pair<std::string_view, MapKind>>({{"DiffuseColor", kBaseColour},
                                                           {"TransparentColor", kOpacity},
                                                           {"TransparencyFactor", kOpacity},
                                                           {"EmissiveColor", kEmission},
                                                           {"NormalMap", kNormal},
                                                           {"Bump", kBump},
                                                           {"SpecularColor", kSpecular},
                                                           {"|baseColor", kBaseColour},
                                                           {"TEX_color_map", kBaseColour},
                                                           {"|base_color_map", kBaseColour},
                                                           {"TEX_normal_map", kNormal},
                                                           {"TEX_metallic_map", kMetallic},
                                                           {"TEX_roughness_map", kRoughness}});
  const auto* found =
      std::ranges::find_if(kEndings, [&](const auto& ending) { return property.ends_with(ending.first); });
  return found == kEndings.end() ? kOther : found->second;
}

class MapReader {
 public:
  MapReader(const Document& document, ImageLibrary& images)
      : document_(document), images_(images), embedded_(embedded_images(document)) {}

  void add_maps(const Object& object, Material& material) {
    for (const auto& [property, fed_by] : object.textures) {
      // Of several layers, the lowest is taken.
      const bool is_layered = fed_by->record->name != "Texture" && !fed_by->attached.empty();
      const Record& texture = *(is_layered ? fed_by->attached[0] : fed_by)->record;
      const std::string file = file_of(document_, texture);
      const MapKind kind = kind_fed_by(property);
      // Some exporters connect a texture once for each mesh.
      if (file.empty() || (kind != MapKind::kOther && material.map(kind) != nullptr)) continue;
      const Properties properties(document_, texture);
      const Vec3 offset = properties.vector("Translation");
      const Vec3 scale = properties.vector("Scaling", {1, 1, 1});
      const auto wrap = [&](const char* name) {
        return properties.number(name, 0) == 1 ? Wrap::kClamp : Wrap::kRepeat;
      };
      material.maps.push_back(
          {.kind = kind,
           .image = image_in(file),
           .transform = UvTransform{{offset.x, offset.y}, {scale.x, scale.y}}.with_v_flipped(),
           .wrap_u = wrap("WrapModeU"),
           .wrap_v = wrap("WrapModeV")});
    }
    material.blends_by_map = material.map(MapKind::kOpacity) != nullptr;
    // A texture takes the place of the value that it feeds.
    if (material.colour && material.map(MapKind::kBaseColour) != nullptr)
      material.colour = {.alpha = material.colour->alpha};
  }

 private:
  std::shared_ptr<const Image> image_in(const std::string& file) {
    const auto found = embedded_.find(file);
    if (found == embedded_.end()) return images_.named(file);
    return images_.embedded(file, [&] { return bytes_of(document_, *found->second); });
  }

  const Document& document_;
  ImageLibrary& images_;
  std::map<std::string, const Record*> embedded_;
};

}  // namespace

void describe_materials(const Document& document, const std::deque<Object>& objects, ImageLibrary* images,
                        MeshInfo& info) {
  std::optional<MapReader> maps;
  if (images != nullptr) maps.emplace(document, *images);
  const Properties defaults(document, template_of(document, "Material"));
  for (const Object& material : objects) {
    if (material.record->name != "Material") continue;
    const Properties properties(document, *material.record, &defaults);
    try {
      scene::set_emission(material.name,
                          properties.vector("EmissiveColor") * properties.number("EmissiveFactor", 1), info);
      if (maps && properties.has("DiffuseColor")) {
        info.materials_by_name[material.name].colour =
            Rgba::from_levels(properties.vector("DiffuseColor"), opacity_of(material, properties));
      }
      if (maps && material.node != nullptr) maps->add_maps(material, info.materials_by_name[material.name]);
    } catch (const Error&) {
      info.warnings.add(
          {"bad_material", "a colour of material " + quote(material.name) + " is not a colour"});
    }
  }
}

void note_textures(const Document& document, SideFiles side_files) {
  const auto embedded = embedded_images(document);
  for (const Record& texture : document.root().child("Objects").all("Texture")) {
    if (const std::string file = file_of(document, texture); !embedded.contains(file))
      side_files.note_texture(file);
  }
}

}  // namespace meshgauge::fbx
