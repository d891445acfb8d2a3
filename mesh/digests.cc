#include "mesh/digests.h"

#include <ranges>

#include "core/geometry/hash.h"

namespace meshgauge {
namespace {

// Such as node_12. Its number changes with the order of the file.
bool is_made_up(std::string_view name) {
  static constexpr auto kStems = std::to_array<std::string_view>(
      {"", "geometry", "geometry_", "material_", "mesh_", "model_", "node_", "object_"});
  const std::string_view stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  return std::ranges::count(kStems, stem) > 0 && (!stem.empty() || name.empty());
}

class Hasher {
 public:
  void add(uint64_t value) { hash_ = mix(hash_ + kGoldenRatioBits + value); }

  // To about four digits, so that the last one of a text or a float doesn't count.
  void add_real(double value) { add(bits_as<uint64_t>(without_negative_zero(std::round(value * 4096)))); }

  uint64_t value() const { return hash_; }

 private:
  uint64_t hash_ = 0;
};

// In the order of MeshInfo::shown_materials().
std::vector<uint64_t> triangles_by_material(const MeshInfo& info, size_t triangles) {
  std::vector<uint64_t> counts(info.materials.names().size() + 1);
  for (const auto [first, name] : info.materials.runs() | std::views::reverse)
    counts[lesser<size_t>(name, counts.size() - 1)] += std::exchange(triangles, first) - first;
  counts.back() += triangles;
  return counts;
}

}  // namespace

std::set<std::string> given_names(const MeshInfo& info) {
  std::set<std::string> names = info.asset ? info.asset->node_names : std::set<std::string>();
  for (const Labels* labels : {&info.objects, &info.groups, &info.materials})
    names.insert(labels->names().begin(), labels->names().end());
  std::erase_if(names, is_made_up);
  return names;
}

uint64_t digest_of_names(const MeshInfo& info) {
  Hasher hasher;
  for (const std::string& name : given_names(info)) {
    hasher.add(name.size());
    for (const char letter : name) hasher.add(static_cast<uint8_t>(letter));
  }
  return hasher.value();
}

uint64_t digest_of(const Material& material) {
  Hasher hasher;
  for (const uint8_t level : material.colour.value_or(Rgba()).levels()) hasher.add(level);
  const Vec3 light = material.emission.value_or(Vec3{});
  for (const double value : {light.x, light.y, light.z, material.metallic.value_or(0),
                             material.roughness.value_or(1), material.alpha_cutoff.value_or(-1)}) {
    hasher.add_real(value);
  }
  for (const bool flag : {material.blends_by_map, material.is_double_sided, material.is_unlit})
    hasher.add(flag ? 1 : 0);
  uint64_t maps = 0;
  for (const TextureMap& map : material.maps) {
    Hasher own;
    const auto& [offset, scale, rotation] = map.transform;
    for (const double value : {offset.x, offset.y, scale.x, scale.y, rotation, map.strength})
      own.add_real(value);
    own.add(hash_in_order(static_cast<uint64_t>(map.kind), map.uv_set, map.is_pixelated ? 1 : 0));
    own.add(hash_in_order(static_cast<uint64_t>(map.wrap_u), static_cast<uint64_t>(map.wrap_v), 0));
    maps += own.value();
  }
  return hash_in_order(hasher.value(), maps, material.more);
}

uint64_t digest_of_materials(const MeshInfo& info, size_t triangles) {
  const std::vector<uint64_t> counts = triangles_by_material(info, triangles);
  const std::vector<const Material*> materials = info.shown_materials();
  uint64_t sum = 0;
  for (size_t number = 0; number < counts.size(); ++number)
    sum += (digest_of(*materials[number]) | 1) * counts[number];
  return mix(sum);
}

uint64_t digest_of_textures(const MeshInfo& info, size_t triangles) {
  const std::vector<uint64_t> counts = triangles_by_material(info, triangles);
  const std::vector<const Material*> materials = info.shown_materials();
  uint64_t sum = 0;
  for (size_t number = 0; number < counts.size(); ++number) {
    for (const TextureMap& map : materials[number]->maps)
      sum += (hash_in_order(static_cast<uint64_t>(map.kind), map.image->checksum, 0) | 1) * counts[number];
  }
  return mix(sum);
}

std::vector<const Image*> shown_images(const MeshInfo& info) {
  std::vector<const Image*> images;
  std::set<const Image*> seen;
  for (const Material* material : info.shown_materials()) {
    for (const TextureMap& map : material->maps) {
      if (seen.insert(map.image.get()).second) images.push_back(map.image.get());
    }
  }
  return images;
}

}  // namespace meshgauge
