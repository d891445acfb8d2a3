#include "algorithms/measure/sections/asset.h"

#include <fmt/format.h>

#include "mesh/conventions.h"
#include "mesh/digests.h"

namespace meshgauge {
namespace {

// Of the means, to about four decimals.
uint64_t digest_of_moments(Vec3 plain, Vec3 by_place, size_t triangles) {
  const auto rounded = [&](Vec3 sum) {
    const Vec3 steps = sum * (0x1p14 / 3 / static_cast<double>(greater<size_t>(triangles, 1)));
    // The odd offset keeps the round numbers of simple models away from the borders between steps.
    return hash_position({floor(steps.x + 0.437), floor(steps.y + 0.437), floor(steps.z + 0.437)});
  };
  return hash_in_order(rounded(plain), rounded(by_place), 0);
}

std::optional<MassProperties> mass_of(std::span<const NegativeVolume> volumes) {
  Box box;
  for (const NegativeVolume& volume : volumes) {
    for (const Facet& facet : volume.facets) box.merge(facet.bounds());
  }
  if (box.empty()) return std::nullopt;
  Moments moments;
  for (const NegativeVolume& volume : volumes) {
    for (const Facet& facet : volume.facets) moments.merge(Moments::of_tetrahedron(facet, box.center()));
  }
  return MassProperties::of(moments, box.center(), box);
}

}  // namespace

AssetSection AssetSection::of(const MeshInfo& info, size_t triangles, const CornerMoments& moments) {
  AssetSection section{true, info.asset.value()};
  for (const Image* image : shown_images(info)) {
    Textures& all = section.textures;
    ++all.count;
    all.missing += image->is_missing ? 1 : 0;
    all.bytes += image->size;
    all.pixels += image->pixels();
    all.largest = greater<uint64_t>(all.largest, greater(image->width, image->height));
  }
  section.digests = {digest_of_names(info), digest_of_materials(info, triangles),
                     digest_of_textures(info, triangles),
                     digest_of_moments(moments.uv, moments.uv_by_place, triangles),
                     digest_of_moments(moments.normal, moments.normal_by_place, triangles)};
  section.up = defined_up(info, std::nullopt);
  section.negative = mass_of(info.negative_volumes);
  return section;
}

void AssetSection::describe(FieldSink& out) const {
  out.group_or_null(exists, kField, [&] {
    out.add({"nodes", "Of its scene graph, with or without a mesh."}, facts.nodes);
    out.add({"instances", "How often a mesh is placed."}, facts.instances);
    out.add({"primitives", "Draw calls: one for each material of each instance."}, facts.primitives);
    out.add({"stored_vertices", "As in the file, before instancing and welding."}, facts.stored_vertices);
    out.add({"skins", "Bindings of a mesh to a skeleton."}, facts.skins);
    out.add({"joints", "Of all skeletons."}, facts.joints);
    out.add({"morph_targets", "They count once for each mesh."}, facts.morph_targets);
    out.add({"animations", "Clips."}, facts.animations);
    out.group({"textures", "The distinct images that shown materials use."}, [&] {
      out.add({"count", "With the missing ones."}, textures.count);
      out.add({"missing", "Those that are named, but could not be opened."}, textures.missing);
      out.add({"bytes", "As they are stored."}, textures.bytes);
      out.add({"pixels", "Of all of them."}, textures.pixels);
      out.add({"largest", "The longest side of any, in pixels."}, textures.largest);
    });
    out.group({"digests", "Hashes that let a baseline notice a change. None depends on order."}, [&] {
      const auto add = [&](std::string_view name, std::string_view meaning, uint64_t digest) {
        out.add({.name = name, .meaning = meaning, .pattern = "^[0-9a-f]{16}$"},
                fmt::format("{:016x}", digest));
      };
      add("names", "Of nodes, objects, groups and materials.", digests.names);
      add("materials", "Of their colours, factors and ways of mapping.", digests.materials);
      add("textures", "Of the images' bytes, and what each is used for.", digests.textures);
      add("uvs", "Of the texture coordinates.", digests.uvs);
      add("normals", "Of the stored normals.", digests.normals);
    });
    out.add({.name = "up",
             .meaning = "The up axis, if the file or its format defines one.",
             .choices = kUpAxisNames},
            name_of(up, kUpAxisNames));
    out.group_or_null(negative.has_value(), {"negative", "A slicer's negative volumes, all together."}, [&] {
      const MassProperties own = negative.value_or(MassProperties());
      out.add({"volume", "With what lies outside the parts.", Dimension::kVolume}, own.volume);
      out.add({"centroid", "Of that.", Dimension::kLength}, own.centroid);
    });
  });
}

}  // namespace meshgauge
