#include "io/formats/collada/materials.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/bytes/checksum.h"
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

// Version 1.5 has the address one level down.
std::string address_of(const Element& image) {
  const Element& source = image.child("init_from");
  return without_percent_escapes(trimmed((source.child("ref").exists() ? source.child("ref") : source).text));
}

// Exporters declare them on the effect, its profile or its technique.
const Element& parameter_of(const Element& effect, std::string_view sid) {
  const Element& profile = effect.child("profile_COMMON");
  for (const Element* scope : {&profile.child("technique"), &profile, &effect}) {
    for (const Element& parameter : scope->all("newparam")) {
      if (parameter["sid"] == trimmed(sid)) return parameter;
    }
  }
  return effect.child("");
}

Wrap wrap_named(std::string_view word) {
  word = trimmed(word);
  if (word == "MIRROR") return Wrap::kMirror;
  return word == "CLAMP" || word == "BORDER" ? Wrap::kClamp : Wrap::kRepeat;
}

// What the standard lacks, exporters put into techniques of their own, at any level of an effect.
const Element& extra_of(const Element& effect, std::string_view name) {
  const Element& profile = effect.child("profile_COMMON");
  for (const Element* scope : {&profile.child("technique"), &profile, &effect}) {
    for (const Element& extra : scope->all("extra")) {
      for (const Element& technique : extra.all("technique")) {
        if (technique.child(name).exists()) return technique.child(name);
      }
    }
  }
  return effect.child("");
}

}  // namespace

Materials::Materials(const Document& document, const Input& input, const ReadOptions& options, MeshInfo& info)
    : document_(document),
      reads_all_(options.reads_asset()),
      images_(input, options, info),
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
      if (reads_all_ && shader->child("diffuse").exists())
        describe_shader(*effect, *shader, info_.materials_by_name[name]);
    }
  } catch (const Error& error) {
    info_.warnings.add(
        {"bad_material", "a colour of material " + quote(name) + " is not a colour", error.line()});
  }
}

void Materials::describe_shader(const Element& effect, const Element& shader, Material& material) {
  const auto add = [&](MapKind kind, const Element& slot) {
    add_map(kind, effect, slot.child("texture"), material);
  };
  add(MapKind::kBaseColour, shader.child("diffuse"));
  add(MapKind::kEmission, shader.child("emission"));
  add(MapKind::kSpecular, shader.child("specular"));
  add(MapKind::kOther, shader.child("ambient"));
  add(MapKind::kBump, extra_of(effect, "bump"));
  if (!trimmed(shader.child("transparent")["opaque"]).ends_with("_ZERO"))
    add(MapKind::kOpacity, shader.child("transparent"));
  material.blends_by_map = material.map(MapKind::kOpacity) != nullptr;
  const std::string_view sides = trimmed(extra_of(effect, "double_sided").text);
  material.is_double_sided = sides == "1" || sides == "true";
  const HostBuffer<double> colour = document_.numbers(shader.child("diffuse").child("color"));
  if (colour.size() >= 3 || (!material.maps.empty() && opacity_of(shader) < 1)) {
    material.colour = Rgba::from_levels(colour.size() >= 3 ? vector_from(colour.data()) : Vec3{1, 1, 1},
                                        opacity_of(shader));
  }
  const HostBuffer<double> specular = document_.numbers(shader.child("specular").child("color"));
  if (specular.size() >= 3 && !is_zero(vector_from(specular.data()))) {
    material.more = checksum_of(fmt::format("{} {} {} {}", specular[0], specular[1], specular[2],
                                            trimmed(shader.child("shininess").child("float").text)));
  }
}

// A texture names a sampler, that a surface, and that an image. Many exporters skip a step or two.
void Materials::add_map(MapKind kind, const Element& effect, const Element& texture, Material& material) {
  if (!texture.exists()) return;
  const Element& sampler = parameter_of(effect, texture["texture"]).child("sampler2D");
  const Element& surface = parameter_of(effect, sampler.child("source").text).child("surface");
  for (const std::string_view id :
       {trimmed(surface.child("init_from").text), sampler.child("instance_image")["url"],
        trimmed(sampler.child("source").text), texture["texture"]}) {
    const Element* image =
        document_.find("image", id.starts_with('#') ? std::string(id) : '#' + std::string(id));
    if (image == nullptr || address_of(*image).empty()) continue;
    material.maps.push_back({.kind = kind,
                             .image = images_.named(address_of(*image)),
                             .wrap_u = wrap_named(sampler.child("wrap_s").text),
                             .wrap_v = wrap_named(sampler.child("wrap_t").text)});
    return;
  }
  const auto fail = []() -> Source { throw Error(ErrorCode::kUnreadable, "the file names no image for it"); };
  material.maps.push_back({kind, images_.embedded(std::string(texture["texture"]), fail)});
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
    if (image.name == "image") side_files.note_texture(address_of(image));
  }
}

}  // namespace meshgauge::collada
