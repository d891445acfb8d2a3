#include "io/formats/three_mf/geometry.h"

#include <fmt/format.h>

namespace meshgauge::three_mf {
namespace {

// What a corner's properties come to.
struct Look {
  const std::string* material = nullptr;
  const PropertyGroup* group = nullptr;  // That the material is from.
  std::optional<Rgba> colour;
  const Vec2* texcoord = nullptr;
  uint32_t texture = kNone;
};

// As the materials extension defines it, in linear light.
Rgba blended(const Rgba& below, const Rgba& layer, bool multiplies) {
  const auto blend = [&](float Rgba::* channel) {
    const double lower = linear_from_srgb(below.*channel);
    const double upper = linear_from_srgb(layer.*channel);
    return srgb_from_linear(multiplies ? lower * upper : lower + (upper - lower) * layer.alpha);
  };
  return Rgba::from_levels(
      {blend(&Rgba::red), blend(&Rgba::green), blend(&Rgba::blue)},
      multiplies ? below.alpha * layer.alpha : layer.alpha + below.alpha * (1 - layer.alpha));
}

class Painter {
 public:
  Painter(const Model& model, const Painting& painting, scene::Geometry& geometry, MeshInfo& info)
      : model_(model), painting_(painting), geometry_(geometry), info_(info) {}

  // Call in the triangles' order.
  void paint(size_t triangle, const Properties& properties) {
    HostMesh& mesh = geometry_.mesh;
    std::array<Look, 3> looks;
    std::array<scene::Corner, 3> corners{};
    for (uint32_t side = 0; side < 3; ++side) {
      looks[side] =
          look_of(properties.group, properties.entries[properties.entries[side] == kNone ? 0 : side]);
      corners[side] = {mesh.triangles[triangle][side], texcoord_number(looks[side].texcoord), kNone,
                       looks[side].colour};
    }
    if (corners[0].texcoord != kNone) {
      mesh.texcoords.indices.resize(triangle, kNoIndices);
      mesh.texcoords.indices.push_back({corners[0].texcoord, corners[1].texcoord, corners[2].texcoord});
    }
    const Look& first = looks[0];
    if (painting_.keeps_colours && first.colour) geometry_.colour_face(triangle, corners);
    const bool is_blend = first.group != nullptr && !first.group->is_base &&
                          (first.colour != looks[1].colour || first.colour != looks[2].colour);
    const std::string* material = is_blend ? &first.group->name : first.material;
    if (material == std::exchange(material_, material)) return;
    mesh.info.materials.begin(material == nullptr ? "" : *material, triangle);
    if (painting_.find_image && material != nullptr)
      describe(first, is_blend, info_.materials_by_name[*material]);
  }

 private:
  void describe(const Look& look, bool is_blend, Material& material) const {
    if (look.colour && !is_blend) material.colour = look.colour;
    const auto texture = model_.textures.find(look.texture);
    if (texture == model_.textures.end() || !material.maps.empty()) return;
    material.maps.push_back(texture->second.map);
    material.maps[0].image = painting_.find_image(texture->second.part);
  }

  // Of several layers, the first names the material. A texture is taken to cover the layers under it.
  Look look_of(uint32_t group_id, uint32_t entry) {
    Look look;
    const auto add_layer = [&](const PropertyGroup& group, uint32_t number, bool multiplies) {
      const Property* property = number < group.entries.size() ? &group.entries[number] : nullptr;
      if (look.group == nullptr) {
        look = {property == nullptr || property->material.empty() ? &group.name : &property->material,
                &group};
      }
      if (property != nullptr && property->colour)
        look.colour = look.colour ? blended(*look.colour, *property->colour, multiplies) : property->colour;
      if (property != nullptr && property->texcoord && look.texcoord == nullptr) {
        look.texcoord = &*property->texcoord;
        look.texture = group.texture;
        if (!multiplies) look.colour.reset();
      }
    };
    const PropertyGroup* group = group_with(group_id, entry);
    if (group == nullptr) return look;
    if (group->layers.empty() || group->entries.empty()) {
      add_layer(*group, entry, false);
      return look;
    }
    constexpr size_t kMaxLayers = 16;
    const std::vector<uint32_t>& numbers = group->entries[entry].layers;
    for (size_t layer = 0; layer < lesser(group->layers.size(), kMaxLayers); ++layer) {
      const uint32_t number = layer < numbers.size() ? numbers[layer] : 0;
      const bool multiplies = layer > 0 && layer <= group->multiplies.size() && group->multiplies[layer - 1];
      if (const PropertyGroup* own = group_with(group->layers[layer], number))
        add_layer(*own, number, multiplies);
    }
    return look;
  }

  // A group of a kind that isn't read has no entries, and only gives its name.
  const PropertyGroup* group_with(uint32_t id, uint32_t entry) {
    if (id == kNone) return nullptr;
    const auto found = model_.groups.find(id);
    if (found != model_.groups.end() &&
        (found->second.entries.empty() || entry < found->second.entries.size())) {
      return &found->second;
    }
    if (entry != kNone && !info_.warnings.repeat("bad_material")) {
      info_.warnings.add(
          {"bad_material",
           fmt::format("a triangle has property {} of group {}, which the model doesn't hold", entry, id)});
    }
    return nullptr;
  }

  uint32_t texcoord_number(const Vec2* texcoord) {
    if (texcoord == nullptr) return kNone;
    const auto [entry, is_new] =
        texcoord_numbers_.try_emplace(texcoord, geometry_.mesh.texcoords.values.size());
    if (is_new) geometry_.mesh.texcoords.values.push_back(*texcoord);
    return entry->second;
  }

  const Model& model_;
  const Painting& painting_;
  scene::Geometry& geometry_;
  MeshInfo& info_;
  const std::string* material_ = nullptr;
  std::unordered_map<const Vec2*, uint32_t> texcoord_numbers_;
};

void colour_by_filaments(const Object& object, std::span<const Rgba> filaments, HostMesh& mesh,
                         MeshInfo& info) {
  mesh.face_colours.values.clear();
  mesh.colours = {};
  for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const Paint paint =
        triangle < object.triangle_properties.size() ? object.triangle_properties[triangle].paint : Paint();
    if (paint.is_mixed) info.unread.insert("the paint within triangles, which each got their main colour");
    const size_t filament = paint.filament > 0 ? paint.filament : greater<size_t>(object.filament, 1);
    mesh.face_colours.values.push_back(filaments[filament <= filaments.size() ? filament - 1 : 0]);
  }
}

void give_volumes_their_filaments(Object& object, std::span<const Volume> volumes) {
  object.triangle_properties.resize(object.triangles.size(), {});
  size_t triangle = 0;
  for (const auto& [piece, first, last] : volumes) {
    for (triangle = greater<size_t>(triangle, first); triangle <= last && triangle < object.triangles.size();
         ++triangle) {
      uint8_t& filament = object.triangle_properties[triangle].paint.filament;
      if (filament == 0) filament = piece.filament;
    }
  }
}

// Names the volumes that stay.
void take_out_modifiers(Object& object, std::span<const Volume> volumes, Labels& groups) {
  const size_t total = object.triangles.size();
  if (!object.triangle_properties.empty()) object.triangle_properties.resize(total, {});
  size_t next = 0;
  size_t kept = 0;
  const auto keep_until = [&](size_t end, std::string_view name) {
    groups.begin(name, kept);
    for (; next < end; ++next, ++kept) {
      object.triangles[kept] = object.triangles[next];
      if (!object.triangle_properties.empty()) {
        object.triangle_properties[kept] = object.triangle_properties[next];
      }
    }
  };
  for (const Volume& volume : volumes) {
    const bool fits = volume.first >= next && volume.first <= volume.last && volume.last < total;
    if (!fits && !volume.piece.is_modifier) continue;
    if (!fits) {
      throw Error(
          ErrorCode::kBadIndex,
          fmt::format(
              "the slicer's notes mark triangles {} to {} as a modifier, which doesn't fit an object of {}",
              volume.first, volume.last, total));
    }
    keep_until(volume.first, "");
    if (!volume.piece.is_modifier) keep_until(volume.last + 1, volume.piece.name);
    next = volume.last + 1;
  }
  keep_until(total, "");
  object.triangles.resize(kept);
  if (!object.triangle_properties.empty()) object.triangle_properties.resize(kept);
}

}  // namespace

scene::Geometry negative_geometry(const Object& object, std::span<const Volume> volumes) {
  scene::Geometry geometry;
  size_t next = 0;
  for (const auto& [piece, first, last] : volumes) {
    // make_geometry() refuses one that doesn't fit.
    if (!piece.is_negative || first < next || first > last || last >= object.triangles.size()) continue;
    geometry.mesh.triangles.append(std::span(object.triangles).subspan(first, last + 1 - first));
    next = last + 1;
  }
  if (next > 0) geometry.mesh.positions.append(object.positions);
  return geometry;
}

scene::Geometry make_geometry(Object& object, std::span<const Volume> volumes, const Model& model,
                              const Painting& painting, MeshInfo& info) {
  scene::Geometry geometry;
  HostMesh& mesh = geometry.mesh;
  const size_t stored_triangles = object.triangles.size();
  if (!painting.filaments.empty()) give_volumes_their_filaments(object, volumes);
  if (!volumes.empty()) take_out_modifiers(object, volumes, mesh.info.groups);
  mesh.positions = std::move(object.positions);
  mesh.triangles = std::move(object.triangles);
  mesh.info.faces = mesh.triangles.size();
  if (!object.triangle_properties.empty() || object.properties.group != kNone) {
    Painter painter(model, painting, geometry, info);
    for (size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
      Properties own =
          triangle < object.triangle_properties.size() ? object.triangle_properties[triangle] : Properties();
      if (own.group == kNone) own.group = object.properties.group;
      painter.paint(triangle, own.entries[0] == kNone ? object.properties : own);
    }
  }
  geometry.finish();
  if (!painting.filaments.empty()) colour_by_filaments(object, painting.filaments, mesh, info);
  if (mesh.triangles.size() < stored_triangles) geometry.drop_unused_vertices();
  return geometry;
}

}  // namespace meshgauge::three_mf
