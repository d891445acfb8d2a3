#include "io/formats/gltf/materials.h"

#include <algorithm>
#include <set>

#include "io/bytes/checksum.h"
#include "io/formats/gltf/accessor.h"
#include "io/formats/gltf/enums.h"
#include "io/scene/scene.h"
#include "io/text.h"

namespace meshgauge::gltf {
namespace {

// Extensions keep their textures at any depth.
void collect_ranges(const Json& holder, std::vector<TexcoordRange>& ranges) {
  for (const auto& [name, value] : holder.items()) {
    if (!value.is_object() || name == "extras") continue;
    if (!name.ends_with("Texture")) {
      collect_ranges(value, ranges);
      continue;
    }
    const Json& transform = extension(value, "KHR_texture_transform");
    if (whole_member(transform, "texCoord", whole_member(value, "texCoord", 0)) != 0) continue;
    const std::vector<double> offset = numbers_of(transform, "offset", {0, 0});
    const std::vector<double> scale = numbers_of(transform, "scale", {1, 1});
    const TexcoordRange range{{offset[0], offset[1]}, {scale[0], scale[1]}};
    ranges.insert(name == "baseColorTexture" ? ranges.begin() : ranges.end(), range);
  }
}

// glTF's colours are linear.
using LinearColour = std::array<double, 4>;
constexpr LinearColour kWhite{1, 1, 1, 1};

Rgba from_linear(const LinearColour& levels) {
  return Rgba::from_levels(
      {srgb_from_linear(levels[0]), srgb_from_linear(levels[1]), srgb_from_linear(levels[2])}, levels[3]);
}

const Json& specular_glossiness_of(const Json& material) {
  return extension(material, "KHR_materials_pbrSpecularGlossiness");
}

// A viewer that knows the extension prefers it.
const Json& base_factor_of(const Json& material) {
  const Json& older = specular_glossiness_of(material);
  return older.is_null() ? member(member(material, "pbrMetallicRoughness"), "baseColorFactor")
                         : member(older, "diffuseFactor");
}

double number_or(const Json& object, const char* name, double otherwise) {
  return member(object, name).is_number() ? member(object, name).get<double>() : otherwise;
}

bool is_colour(const Json& factor) {
  return factor.is_array() && factor.size() == 4 && std::ranges::all_of(factor, &Json::is_number);
}

// Alpha means opacity only in the mode BLEND. MASK shows all or nothing, and OPAQUE, the default, ignores it.
Rgba as_shown(LinearColour levels, const Json& material) {
  const Json& mode = member(material, "alphaMode");
  if (mode == "MASK") {
    levels[3] = levels[3] >= number_or(material, "alphaCutoff", 0.5) ? 1 : 0;
  } else if (mode != "BLEND") {
    levels[3] = 1;
  }
  return from_linear(levels);
}

const Json& material_of(const Document& document, const Json& primitive) {
  static const Json none;
  return primitive.contains("material") ? document.item("materials", primitive["material"]) : none;
}

Wrap wrap_of(const Json& mode) {
  if (mode == kMirroredRepeat) return Wrap::kMirror;
  return mode == kClampToEdge ? Wrap::kClamp : Wrap::kRepeat;
}

class MaterialReader {
 public:
  MaterialReader(Document& document, Material& material) : document_(document), material_(material) {}

  void read(const Json& description) {
    const Json& pbr = member(description, "pbrMetallicRoughness");
    const Json& older = specular_glossiness_of(description);
    const Json& factor = base_factor_of(description);
    if (is_colour(factor)) material_.colour = as_shown(factor.get<LinearColour>(), description);
    material_.metallic = older.is_null() ? number_or(pbr, "metallicFactor", 1) : 0;
    material_.roughness =
        older.is_null() ? number_or(pbr, "roughnessFactor", 1) : 1 - number_or(older, "glossinessFactor", 1);
    material_.is_unlit = extension(description, "KHR_materials_unlit").is_object();
    add_map(MapKind::kBaseColour,
            older.is_null() ? member(pbr, "baseColorTexture") : member(older, "diffuseTexture"));
    if (!material_.maps.empty())
      read_alpha_mode(description, is_colour(factor) ? factor[3].get<double>() : 1);
    add_map(MapKind::kMetallicRoughness, member(pbr, "metallicRoughnessTexture"));
    add_map(MapKind::kNormal, member(description, "normalTexture"));
    add_map(MapKind::kOcclusion, member(description, "occlusionTexture"));
    add_map(MapKind::kEmission, member(description, "emissiveTexture"));
    for (const auto& [name, value] : member(description, "extensions").items()) {
      if (name != "KHR_materials_unlit" && name != "KHR_materials_emissive_strength") note_more(name, value);
    }
  }

 private:
  void read_alpha_mode(const Json& description, double alpha) {
    const Json& mode = member(description, "alphaMode");
    material_.blends_by_map = mode == "BLEND";
    // The colour's own alpha has been rounded to all or nothing.
    if (mode == "MASK")
      material_.alpha_cutoff = number_or(description, "alphaCutoff", 0.5) / greater(alpha, 1e-3);
  }

  // An extension names its image in a format of its own, and may leave out the plain one.
  static const Json& source_of(const Json& texture) {
    if (texture.contains("source")) return texture["source"];
    for (const Json& other : member(texture, "extensions")) {
      if (other.contains("source")) return other["source"];
    }
    return member(texture, "source");
  }

  void add_map(MapKind kind, const Json& use) {
    if (!use.contains("index")) return;
    const Json& texture = document_.item("textures", use["index"]);
    if (source_of(texture).is_null()) return;
    const Json& sampler = texture.contains("sampler") ? document_.item("samplers", texture["sampler"])
                                                      : member(texture, "sampler");
    const Json& transform = extension(use, "KHR_texture_transform");
    const std::vector<double> offset = numbers_of(transform, "offset", {0, 0});
    const std::vector<double> scale = numbers_of(transform, "scale", {1, 1});
    const uint64_t set = whole_member(transform, "texCoord", whole_member(use, "texCoord", 0));
    material_.maps.push_back(
        {.kind = kind,
         .image = document_.image(source_of(texture)),
         .uv_set = static_cast<uint32_t>(lesser<uint64_t>(set, kNone)),
         .transform = {{offset[0], offset[1]}, {scale[0], scale[1]}, number_or(transform, "rotation", 0)},
         .wrap_u = wrap_of(member(sampler, "wrapS")),
         .wrap_v = wrap_of(member(sampler, "wrapT")),
         .is_pixelated = member(sampler, "magFilter") == kNearest,
         .strength = number_or(use, "scale", number_or(use, "strength", 1))});
  }

  void note_more(const std::string& name, const Json& value) {
    if (name == "extras" || name == "diffuseTexture" || name == "diffuseFactor") return;
    if (name.ends_with("Texture")) return add_map(MapKind::kOther, value);
    if (!value.is_object()) {
      material_.more = checksum_of(name + value.dump(), material_.more);
      return;
    }
    for (const auto& [inner_name, inner] : value.items()) note_more(inner_name, inner);
  }

  Document& document_;
  Material& material_;
};

}  // namespace

std::vector<std::string> name_materials(const Document& document, MeshInfo& info) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Json& material : document.list("materials")) {
    const std::string number = std::to_string(names.size());
    std::string name = name_or(material, "material_" + number);
    while (!taken.insert(name).second) name += "_" + number;
    names.push_back(name);
    // A verdict needs this, so it is read even where the rest of a material isn't.
    if (member(material, "doubleSided") == true) info.materials_by_name[name].is_double_sided = true;
    const Json& factor = member(material, "emissiveFactor");
    if (factor.size() != 3) continue;
    const Json& strength = member(extension(material, "KHR_materials_emissive_strength"), "emissiveStrength");
    if (strength.is_string() || std::ranges::any_of(factor, &Json::is_string)) {
      info.warnings.add({"bad_material", "the emission of material " + quote(name) + " is not a colour"});
      continue;
    }
    const Vec3 emission = vector_from(factor.get<std::vector<double>>().data()) *
                          (strength.is_null() ? 1 : strength.get<double>());
    scene::set_emission(name, emission, info);
  }
  return names;
}

void describe_material(Document& document, const Json& primitive, const std::string& name, MeshInfo& info) {
  const Json& description = material_of(document, primitive);
  Material& material = info.materials_by_name[name];
  const auto warn = [&](const std::string& what) {
    info.warnings.add({"bad_material", "material " + quote(name) + " " + what});
  };
  if (const Json& factor = base_factor_of(description); !factor.is_null() && !is_colour(factor))
    warn("has a base colour that is not a colour");
  try {
    MaterialReader(document, material).read(description);
  } catch (const Error& error) {
    warn(std::string("was read only in part: ") + error.what());
  } catch (const Json::exception&) {
    warn("was read only in part: a value has the wrong type");
  }
  // texcoord_range() has then applied the transform to the coordinates themselves.
  if (!document.uses("KHR_mesh_quantization") || !holds_integers(document, primitive, "TEXCOORD_0")) return;
  for (TextureMap& map : material.maps) {
    if (map.uv_set == 0) map.transform = {};
  }
}

HostBuffer<Rgba> vertex_colours(const Document& document, Primitive& primitive) {
  const Json& accessor = attribute_of(primitive.description(), "COLOR_0");
  if (accessor.is_null() || primitive.vertex_count() == 0) return {};
  const size_t width = member(document.item("accessors", accessor), "type") == "VEC4" ? 4 : 3;
  const std::vector<double>& levels = primitive.attribute("COLOR_0", width);
  // In glTF they tint the material's colour. In a Mesh they take its place.
  const Json& material = material_of(document, primitive.description());
  const Json& factor = base_factor_of(material);
  const LinearColour base = is_colour(factor) ? factor.get<LinearColour>() : kWhite;
  HostBuffer<Rgba> colours;
  for (size_t at = 0; at < levels.size(); at += width) {
    LinearColour shown = base;
    for (size_t channel = 0; channel < width; ++channel) shown.at(channel) *= levels[at + channel];
    colours.push_back(as_shown(shown, material));
  }
  return colours;
}

TexcoordRange texcoord_range(const Document& document, const Json& primitive, Warnings& warnings) {
  if (!document.uses("KHR_mesh_quantization") || !primitive.contains("material") ||
      !holds_integers(document, primitive, "TEXCOORD_0")) {
    return {};
  }
  std::vector<TexcoordRange> ranges;
  collect_ranges(document.item("materials", primitive["material"]), ranges);
  if (ranges.empty()) return {};
  if (std::ranges::adjacent_find(ranges, std::not_equal_to()) != ranges.end()) {
    warnings.add(
        {"bad_texcoord", "the textures of a material scale its quantised texture coordinates differently"});
  }
  return ranges[0];
}

}  // namespace meshgauge::gltf
