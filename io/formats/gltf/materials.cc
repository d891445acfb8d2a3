#include "io/formats/gltf/materials.h"

#include <algorithm>
#include <set>

#include "io/formats/gltf/accessor.h"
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
  const auto encoded = [](double level) {
    return level <= 0.0031308 ? 12.92 * level : 1.055 * pow(level, 1 / 2.4) - 0.055;
  };
  return Rgba::from_levels({encoded(levels[0]), encoded(levels[1]), encoded(levels[2])}, levels[3]);
}

const Json& base_factor_of(const Json& material) {
  return member(member(material, "pbrMetallicRoughness"), "baseColorFactor");
}

bool is_colour(const Json& factor) {
  return factor.is_array() && factor.size() == 4 && std::ranges::all_of(factor, &Json::is_number);
}

// Alpha means opacity only in the mode BLEND. MASK shows all or nothing, and OPAQUE, the default, ignores it.
Rgba as_shown(LinearColour levels, const Json& material) {
  const Json& mode = member(material, "alphaMode");
  if (mode == "MASK") {
    const Json& cutoff = member(material, "alphaCutoff");
    levels[3] = levels[3] >= (cutoff.is_number() ? cutoff.get<double>() : 0.5) ? 1 : 0;
  } else if (mode != "BLEND") {
    levels[3] = 1;
  }
  return from_linear(levels);
}

const Json& material_of(const Document& document, const Json& primitive) {
  static const Json none;
  return primitive.contains("material") ? document.item("materials", primitive["material"]) : none;
}

}  // namespace

std::vector<std::string> name_materials(const Document& document, MeshInfo& info) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Json& material : document.list("materials")) {
    const std::string number = std::to_string(names.size());
    std::string name = name_or(material, "material_" + number);
    while (!taken.insert(name).second) name += "_" + number;
    names.push_back(name);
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

void colour_materials(const Document& document, std::span<const std::string> names, MeshInfo& info) {
  for (size_t number = 0; number < names.size(); ++number) {
    const Json& material = document.list("materials")[number];
    const Json& factor = base_factor_of(material);
    if (factor.is_null()) continue;
    if (is_colour(factor)) {
      info.materials_by_name[names[number]].colour = as_shown(factor.get<LinearColour>(), material);
    } else {
      info.warnings.add(
          {"bad_material", "the base colour of material " + quote(names[number]) + " is not a colour"});
    }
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
