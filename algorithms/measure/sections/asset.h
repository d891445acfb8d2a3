#pragma once

#include "algorithms/measure/request.h"
#include "core/geometry/hash.h"
#include "core/geometry/moments.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

// Sums over the corners, from which the digests of UVs and normals are made. A hash of each corner would
// change with any rounding, which a baseline must pass.
struct CornerMoments {
  Vec3 uv{};  // Its z counts the corners.
  Vec3 uv_by_place{};
  Vec3 normal{};
  Vec3 normal_by_place{};

  MG_HD void merge(const CornerMoments& other) {
    uv += other.uv;
    uv_by_place += other.uv_by_place;
    normal += other.normal;
    normal_by_place += other.normal_by_place;
  }
};

struct SumCornerMoments {
  using Total = CornerMoments;
  static constexpr const char* kName = "corner_moments";
  PackedView mesh;
  Vec3 center;
  Vec3 gauge;  // Turns a place into a number from -1 to 1, along a direction that no model is symmetric in.
  const Vec2* texcoords;
  const Triangle* texcoord_indices;  // These two may be null.
  const Vec3* normals;
  const Triangle* normal_indices;

  MG_HD void operator()(size_t triangle, CornerMoments& total) const {
    const Facet facet = facet_of(mesh, triangle);
    const Vec3 places = Axes{facet.a - center, facet.b - center, facet.c - center}(gauge);
    const auto add = [&](const Axes& values, Vec3& plain, Vec3& by_place) {
      const Vec3 sum = values.x + values.y + values.z;
      if (!(manhattan_length(sum) < 1e30)) return;
      plain += sum;
      by_place += values.combined(places);
    };
    if (texcoord_indices != nullptr && texcoord_indices[triangle].complete()) {
      const auto [a, b, c] = texcoord_indices[triangle];
      const auto lifted = [&](uint32_t index) { return Vec3{texcoords[index].x, texcoords[index].y, 1}; };
      add({lifted(a), lifted(b), lifted(c)}, total.uv, total.uv_by_place);
    }
    if (normal_indices != nullptr && normal_indices[triangle].complete()) {
      const auto [a, b, c] = normal_indices[triangle];
      add({normals[a], normals[b], normals[c]}, total.normal, total.normal_by_place);
    }
  }
};

struct AssetSection {
  static constexpr Field kField{.name = "asset",
                                .meaning = "What the file holds besides its triangles, or null if nothing.",
                                .order_added = 10};
  static constexpr Needs kNeeds = needs::kUvsAndNormals | needs::kAsset;

  struct Textures {
    uint64_t count = 0;
    uint64_t missing = 0;
    uint64_t bytes = 0;
    uint64_t pixels = 0;
    uint64_t largest = 0;
  };

  struct Digests {
    uint64_t names = 0;
    uint64_t materials = 0;
    uint64_t textures = 0;
    uint64_t uvs = 0;
    uint64_t normals = 0;
  };

  bool exists = false;
  AssetFacts facts;
  Textures textures;
  Digests digests;
  std::optional<UpAxis> up;
  std::optional<MassProperties> negative;

  void describe(FieldSink& out) const;

  static AssetSection of(const MeshInfo& info, size_t triangles, const CornerMoments& moments);

  // A caller's own arrays are no asset, and needn't be copied to find that out.
  template <class Executor, class View>
  static AssetSection measure(Surface<Executor, View>& /*surface*/, const Request& /*request*/) {
    return {};
  }

  template <class Executor>
  static AssetSection measure(Surface<Executor>& surface, const Request& /*request*/) {
    const auto& mesh = surface.mesh();
    if (!mesh.info.asset) return {};
    CornerMoments moments;
    if (!mesh.texcoords.indices.empty() || !mesh.normals.indices.empty()) {
      const Box& box = surface.surface_box();
      const Vec3 gauge = box.diagonal() > 0 ? Vec3{0.96, 1.2, 1.28} / box.diagonal() : Vec3{};
      const auto indices_of = [](const auto& channel) {
        return channel.indices.empty() ? nullptr : channel.indices.data();
      };
      moments = surface.executor().reduce(
          mesh.triangles.size(),
          SumCornerMoments{surface.view(), box.center(), gauge, mesh.texcoords.values.data(),
                           indices_of(mesh.texcoords), mesh.normals.values.data(), indices_of(mesh.normals)});
    }
    return of(mesh.info, mesh.triangles.size(), moments);
  }
};

}  // namespace meshgauge
