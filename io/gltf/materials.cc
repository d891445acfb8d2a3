#include "io/gltf/materials.h"

#include <algorithm>
#include <set>

#include "core/limits.h"
#include "io/gltf/accessor.h"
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
    if (emission != Vec3{} && is_in_range(emission) && std::min({emission.x, emission.y, emission.z}) >= 0) {
      info.emissions[name] = emission;
    }
  }
  return names;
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
