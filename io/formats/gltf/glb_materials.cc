#include "io/formats/gltf/glb_materials.h"

#include "io/formats/gltf/enums.h"
#include "io/text.h"

namespace meshgauge {
namespace {

class GlbMaterialWriter {
 public:
  using Json = nlohmann::json;

  explicit GlbMaterialWriter(GlbBuilder& glb) : glb_(glb) {}

  Contents lost = 0;

  Json describe(const Material& material, bool is_painted_over, bool is_translucent) {
    // Without a word, a material is a metal.
    Json description{{"pbrMetallicRoughness", {{"metallicFactor", material.metallic.value_or(0)}}}};
    Json& pbr = description["pbrMetallicRoughness"];
    if (material.roughness.value_or(1) != 1) pbr["roughnessFactor"] = *material.roughness;
    if (material.colour && (!is_painted_over || material.colour->alpha < 1)) {
      pbr["baseColorFactor"] =
          linear_levels(is_painted_over ? Rgba{.alpha = material.colour->alpha} : *material.colour);
    }
    if (material.alpha_cutoff) {
      description.update({{"alphaMode", "MASK"}, {"alphaCutoff", *material.alpha_cutoff}});
    } else if (is_translucent || (material.blends_by_map && has_opacity_in_base(material))) {
      description["alphaMode"] = "BLEND";
    }
    if (material.is_double_sided) description["doubleSided"] = true;
    if (material.is_unlit) extension(description, "KHR_materials_unlit") = Json::object();
    if (material.emission) add_emission(*material.emission, description);
    for (const TextureMap& map : material.maps) {
      if (map.kind != MapKind::kOpacity || !has_opacity_in_base(material)) add_map(map, description);
    }
    return description;
  }

 private:
  // glTF has opacity only as the alpha of the base colour.
  static bool has_opacity_in_base(const Material& material) {
    const TextureMap* base = material.map(MapKind::kBaseColour);
    const TextureMap* opacity = material.map(MapKind::kOpacity);
    return base != nullptr && (opacity == nullptr || opacity->image == base->image);
  }

  Json& extension(Json& holder, const char* name) {
    glb_.use_extension(name);
    return holder["extensions"][name];
  }

  void add_emission(Vec3 emission, Json& description) {
    // A power of two, so that the product is exact again.
    const double brightest = max_component(emission);
    const double strength = brightest > 1 ? std::ldexp(2.0, std::ilogb(brightest)) : 1;
    const Vec3 factor = emission / strength;
    description["emissiveFactor"] = {factor.x, factor.y, factor.z};
    if (strength > 1)
      extension(description, "KHR_materials_emissive_strength")["emissiveStrength"] = strength;
  }

  void add_map(const TextureMap& map, Json& description) {
    static const std::map<MapKind, const char*> places{
        {MapKind::kBaseColour, "/pbrMetallicRoughness/baseColorTexture"},
        {MapKind::kMetallicRoughness, "/pbrMetallicRoughness/metallicRoughnessTexture"},
        {MapKind::kNormal, "/normalTexture"},
        {MapKind::kOcclusion, "/occlusionTexture"},
        {MapKind::kEmission, "/emissiveTexture"}};
    const Image& image = *map.image;
    const auto place = places.find(map.kind);
    if (place == places.end() || image.decode == nullptr || image.bytes.empty() ||
        map.uv_set >= kWrittenUvSets) {
      lost |= image.is_missing ? content::kTextures : content::kSomeMaps;
      return;
    }
    Json use{{"index", texture_for(map)}};
    if (map.uv_set != 0) use["texCoord"] = map.uv_set;
    if (map.strength != 1 && map.kind == MapKind::kNormal) use["scale"] = map.strength;
    if (map.strength != 1 && map.kind == MapKind::kOcclusion) use["strength"] = map.strength;
    if (const auto& [offset, scale, rotation] = map.transform; map.transform != UvTransform()) {
      extension(use, "KHR_texture_transform") = {
          {"offset", {offset.x, offset.y}}, {"scale", {scale.x, scale.y}}, {"rotation", rotation}};
    }
    description[Json::json_pointer(place->second)] = std::move(use);
  }

  // Adds it to the list unless it is there, and returns its number.
  size_t number_in(const char* list, const Json& item) {
    const auto [entry, is_new] = numbers_.try_emplace({list, item}, glb_.root[list].size());
    if (is_new) glb_.root[list].push_back(item);
    return entry->second;
  }

  size_t texture_for(const TextureMap& map) {
    static constexpr std::array kWraps{gltf::kRepeat, gltf::kClampToEdge, gltf::kMirroredRepeat};
    const auto [image, is_new] = images_.try_emplace(map.image.get());
    if (is_new) image->second = number_in("images", glb_.embed(*map.image));
    Json sampler{{"wrapS", kWraps.at(static_cast<size_t>(map.wrap_u))},
                 {"wrapT", kWraps.at(static_cast<size_t>(map.wrap_v))}};
    if (map.is_pixelated) sampler["magFilter"] = gltf::kNearest;
    return number_in("textures", {{"source", image->second}, {"sampler", number_in("samplers", sampler)}});
  }

  GlbBuilder& glb_;
  std::map<const Image*, size_t> images_;
  std::map<std::pair<std::string, Json>, size_t> numbers_;
};

}  // namespace

Contents write_glb_materials(const OutgoingMesh& mesh, const PrimitiveMaker& maker, GlbBuilder& glb) {
  GlbMaterialWriter writer(glb);
  for (uint32_t number = 0; number < mesh.info.materials.names().size(); ++number) {
    nlohmann::json description =
        writer.describe(mesh.material(number), maker.is_painted_over(number), maker.is_translucent(number));
    description["name"] = as_utf8(name_in(mesh.info.materials, number));
    glb.root["materials"].push_back(std::move(description));
  }
  return writer.lost;
}

}  // namespace meshgauge
