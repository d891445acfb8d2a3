#include "algorithms/measure/sections/texels.h"

namespace meshgauge {

std::pair<std::vector<AtlasUse>, size_t> TexelsSection::atlas_uses(const MeshInfo& info) {
  std::vector<AtlasUse> uses;
  std::map<const Image*, uint32_t> atlases;
  for (const Material* material : info.shown_materials()) {
    const TextureMap* map = material->map(MapKind::kBaseColour);
    if (map == nullptr && !material->maps.empty()) map = material->maps.data();
    AtlasUse& use = uses.emplace_back();
    if (map == nullptr || map->uv_set >= kUvSets) continue;
    use.atlas = atlases.try_emplace(map->image.get(), atlases.size()).first->second;
    use.texture = with_mapping({.width = map->image->width, .height = map->image->height}, *map);
  }
  // Without any texture, the UVs are taken to be meant for one.
  if (atlases.empty()) std::ranges::fill(uses, AtlasUse{0, with_mapping({}, {})});
  return {uses, greater<size_t>(atlases.size(), 1)};
}

}  // namespace meshgauge
