#include "io/formats/collada/materials.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/scene/scene.h"
#include "io/text.h"

namespace meshgauge::collada {
namespace {

// These write 0 for opaque, as RGB_ZERO has it, without saying so.
bool inverts_transparency(const Element& contributor) {
  const std::string& tool = contributor.child("authoring_tool").text;
  return std::ranges::any_of(
      std::array{"FBX COLLADA exporter", "Illusoft", "SketchUp 5", "SketchUp 6", "SketchUp 7.0"},
      [&](const char* name) { return tool.find(name) != std::string::npos; });
}

}  // namespace

Materials::Materials(const Document& document, bool keep_colours, MeshInfo& info)
    : document_(document),
      keep_colours_(keep_colours),
      inverts_transparency_(
          std::ranges::any_of(document.root().child("asset").all("contributor"), inverts_transparency)),
      info_(info) {}

std::map<std::string, std::string> Materials::bound_by(const Element& instance) {
  std::map<std::string, std::string> names;
  for (const Element& binding :
       instance.child("bind_material").child("technique_common").all("instance_material")) {
    const Element* material = document_.find("material", binding["target"]);
    if (material != nullptr) names[scene::as_label(binding["symbol"])] = add(*material);
  }
  return names;
}

// Returns its name. In the file, only ids have to differ.
const std::string& Materials::add(const Element& material) {
  const auto [entry, is_new] = names_.try_emplace(&material, name_of(material, ""));
  std::string& name = entry->second;
  if (!is_new) return name;
  while (!taken_names_.insert(name).second) name += fmt::format("_{}", names_.size() - 1);
  describe(material, name);
  return name;
}

void Materials::describe(const Element& material, const std::string& name) {
  const Element* effect = document_.find("effect", material.child("instance_effect")["url"]);
  if (effect == nullptr) return;
  try {
    for (const Element* shader : effect->child("profile_COMMON").child("technique").children) {
      const HostBuffer<double> emission = document_.numbers(shader->child("emission").child("color"));
      if (emission.size() >= 3) scene::set_emission(name, vector_from(emission.data()), info_);
      const HostBuffer<double> colour = document_.numbers(shader->child("diffuse").child("color"));
      if (keep_colours_ && colour.size() >= 3) {
        info_.materials_by_name[name].colour =
            Rgba::from_levels(vector_from(colour.data()), opacity_of(*shader));
      }
    }
  } catch (const Error& error) {
    info_.warnings.add(
        {"bad_material", "a colour of material " + quote(name) + " is not a colour", error.line()});
  }
}

// It comes from <transparent> and <transparency> alone, and never from the diffuse colour's alpha.
double Materials::opacity_of(const Element& shader) const {
  const Element& transparent = shader.child("transparent");
  const HostBuffer<double> colour = document_.numbers(transparent.child("color"));
  const HostBuffer<double> factors = document_.numbers(shader.child("transparency").child("float"));
  // A texture or a parameter isn't read.
  if ((transparent.exists() && colour.size() < 3) ||
      (shader.child("transparency").exists() && factors.empty())) {
    return 1;
  }
  const double factor = factors.empty() ? 1 : factors[0];
  // Many exporters mean opaque by 0, in any mode.
  if (factor == 0) return 1;
  if (!transparent.exists()) return factor;
  std::string_view mode = trimmed(transparent["opaque"]);
  if (mode.empty()) mode = inverts_transparency_ ? "RGB_ZERO" : "A_ONE";
  const double alpha = colour.size() > 3 ? colour[3] : 1;
  const double luminance = dot(vector_from(colour.data()), {0.212671, 0.715160, 0.072169});
  const double level = factor * (mode.starts_with("RGB_") ? luminance : alpha);
  return mode.ends_with("_ZERO") ? 1 - level : level;
}

void note_images(const Document& document, SideFiles side_files) {
  for (const Element& image : document.elements()) {
    if (image.name != "image") continue;
    const Element& source = image.child("init_from");
    // Version 1.5 has the address one level down.
    const std::string_view address =
        trimmed((source.child("ref").exists() ? source.child("ref") : source).text);
    side_files.note_texture(without_percent_escapes(address));
  }
}

}  // namespace meshgauge::collada
