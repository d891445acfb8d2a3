#include "io/formats/fbx/materials.h"

#include "io/formats/fbx/properties.h"
#include "io/scene/scene.h"
#include "io/text.h"

namespace meshgauge::fbx {
namespace {

// The format's own measure is TransparentColor times TransparencyFactor, but exporters disagree on both. Most
// also write the result as Opacity. A material is invisible only if the two agree on that.
double opacity_of(const Object& material, const Properties& properties) {
  if (material.has_transparency_map) return 1;
  const Vec3 colour = properties.vector("TransparentColor", {1, 1, 1});
  const auto transparency = [&](double usual_factor) {
    return properties.number("TransparencyFactor", usual_factor) * (colour.x + colour.y + colour.z) / 3;
  };
  if (!properties.has_own("Opacity")) return transparency(0) < 1 ? 1 - transparency(0) : 1;
  const double opacity = properties.number("Opacity", 1);
  return opacity <= 0 && transparency(1) <= 0 ? 1 : opacity;
}

}  // namespace

void describe_materials(const Document& document, const std::deque<Object>& objects, bool keep_colours,
                        MeshInfo& info) {
  const Properties defaults(document, template_of(document, "Material"));
  for (const Object& material : objects) {
    if (material.record->name != "Material") continue;
    const Properties properties(document, *material.record, &defaults);
    try {
      scene::set_emission(material.name,
                          properties.vector("EmissiveColor") * properties.number("EmissiveFactor", 1), info);
      if (keep_colours && properties.has("DiffuseColor")) {
        info.materials_by_name[material.name].colour =
            Rgba::from_levels(properties.vector("DiffuseColor"), opacity_of(material, properties));
      }
    } catch (const Error&) {
      info.warnings.add(
          {"bad_material", "a colour of material " + quote(material.name) + " is not a colour"});
    }
  }
}

void note_textures(const Document& document, SideFiles side_files) {
  const auto file_of = [&](const Record& object) {
    for (const char* name : {"RelativeFilename", "FileName", "Filename"}) {
      if (!object.child(name).exists()) continue;
      if (std::string file = document.values(object.child(name))[0].text; !file.empty()) return file;
    }
    return std::string();
  };
  const Record& objects = document.root().child("Objects");
  std::set<std::string> embedded;
  for (const Record& video : objects.all("Video")) {
    constexpr size_t kLongestEmptyValue = 16;
    if (video.child("Content").values.size() > kLongestEmptyValue) embedded.insert(file_of(video));
  }
  for (const Record& texture : objects.all("Texture")) {
    if (const std::string file = file_of(texture); !embedded.contains(file)) side_files.note_texture(file);
  }
}

}  // namespace meshgauge::fbx
