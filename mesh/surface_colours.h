// The colour of each point of a surface, for kernels.
#pragma once

#include <algorithm>

#include "mesh/material_table.h"
#include "mesh/view.h"

namespace meshgauge {

template <class T>
struct CornerValues {
  const T* values = nullptr;
  const Triangle* indices = nullptr;  // Null if there are none.

  template <class Channel>
  static CornerValues of(const Channel& channel) {
    return {channel.values.data(),
            channel.empty() || channel.indices.empty() ? nullptr : channel.indices.data()};
  }

  MG_HD bool has(size_t triangle) const { return indices != nullptr && indices[triangle].complete(); }
  MG_HD const T& at(size_t triangle, uint32_t side) const { return values[indices[triangle][side]]; }
};

template <class AnyMesh>
void find_uv_sets(const AnyMesh& mesh, CornerValues<Vec2> (&sets)[kUvSets]) {
  sets[0] = CornerValues<Vec2>::of(mesh.texcoords);
  for (size_t set = 1; set < kUvSets; ++set) sets[set] = CornerValues<Vec2>::of(mesh.more_texcoords[set - 1]);
}

// Colours are red, green and blue in sRGB, from 0 to 1.
struct ColourView {
  CornerValues<Rgba> of_vertices;
  const Rgba* of_triangles = nullptr;  // These two may be null.
  const MaterialView* materials = nullptr;
  LabelRuns material_runs{};
  uint32_t last_material = 0;  // It is for the triangles that have none.
  CornerValues<Vec2> texcoords[kUvSets];
  const Texel* texels = nullptr;
  GammaTable gamma{};
  bool has_colours = false;
  bool has_cutouts = false;
  bool blends_linearly = false;

  MG_HD const MaterialView& material_of(size_t triangle) const {
    return materials[material_runs.count == 0 ? last_material
                                              : lesser(material_runs.name_of(triangle), last_material)];
  }

  // Its texture times the colour of its vertices, or else of its face, or else of its material. White stands
  // for none. `share` is how much of the triangle the colour stands for.
  MG_HD Vec3 at(size_t triangle, Vec3 weights, double share = 0) const {
    if (!has_colours) return {1, 1, 1};
    const MaterialView& material = material_of(triangle);
    const Vec3 plain = untextured(triangle, weights, material);
    if (!is_mapped(material.base, triangle)) return plain;
    const Vec3 texel = texel_at(material.base, triangle, weights, share).colour;
    const auto product = [&](int axis) {
      return gamma.encoded(plain[axis] == 1 ? texel[axis] : gamma.decoded(plain[axis]) * texel[axis]);
    };
    return {product(0), product(1), product(2)};
  }

  MG_HD_CALLED bool is_cut_out(size_t triangle, Vec3 weights) const {
    const MaterialView& material = material_of(triangle);
    if (!is_mapped(material.opacity, triangle)) return false;
    return opacity_of(material, texel_at(material.opacity, triangle, weights, 0)) < material.alpha_cutoff;
  }

  MG_HD double opacity_of(const MaterialView& material, const LinearTexel& texel) const {
    return material.opacity.has_alpha ? texel.alpha : gamma.encoded(texel.colour.x);
  }

  MG_HD bool is_double_sided(size_t triangle) const {
    return materials != nullptr && material_of(triangle).is_double_sided;
  }

  MG_HD Vec3 untextured(size_t triangle, Vec3 weights, const MaterialView& material) const {
    const Vec3 white{1, 1, 1};
    const auto channels = [](const Rgba& colour) { return Vec3{colour.red, colour.green, colour.blue}; };
    if (of_vertices.has(triangle)) {
      const Facet own{channels(of_vertices.at(triangle, 0)), channels(of_vertices.at(triangle, 1)),
                      channels(of_vertices.at(triangle, 2))};
      if (own.a != white || own.b != white || own.c != white) {
        const Vec3 mixed = blends_linearly && (own.a != own.b || own.a != own.c)
                               ? gamma.blend(own, weights)
                               : own.at({weights.y, weights.z});
        const auto share = [](double value) { return clamped(value, 0.0, 1.0); };
        return {share(mixed.x), share(mixed.y), share(mixed.z)};
      }
    }
    if (of_triangles != nullptr && channels(of_triangles[triangle]) != white)
      return channels(of_triangles[triangle]);
    return channels(material.colour);
  }

  MG_HD bool is_mapped(const TextureView& texture, size_t triangle) const {
    return texture.exists() && texcoords[texture.uv_set].has(triangle);
  }

 private:
  MG_HD LinearTexel texel_at(const TextureView& texture, size_t triangle, Vec3 weights, double share) const {
    const CornerValues<Vec2>& set = texcoords[texture.uv_set];
    const Vec2 a = set.at(triangle, 0);
    const Vec2 b = set.at(triangle, 1);
    const Vec2 c = set.at(triangle, 2);
    const Vec2 uv{dot({a.x, b.x, c.x}, weights), dot({a.y, b.y, c.y}, weights)};
    return texture.at(uv, share * fabs(orient2d_inexact(a, b, c)) / 2, texels, gamma);
  }
};

// The mesh must have been loaded with needs::kColours, and outlive it.
template <class Executor>
class SurfaceColours {
 public:
  // `triangles` stand for the mesh's own where its colours have no indices, as in a cloud.
  SurfaceColours(Executor& executor, const MeshOf<Executor>& mesh, const Triangle* triangles,
                 TextureUse use) {
    view_.of_vertices = CornerValues<Rgba>::of(mesh.colours);
    if (!mesh.colours.empty() && mesh.colours.indices.empty()) view_.of_vertices.indices = triangles;
    if (!mesh.face_colours.empty()) {
      of_triangles_ = executor.template upload<Rgba>(
          spread_over_triangles<Rgba>(download_vector(executor, mesh.face_colours.values),
                                      mesh.triangles.size(), download_vector(executor, mesh.continues_face)));
      view_.of_triangles = of_triangles_.data();
    }
    view_.blends_linearly = mesh.info.blends_linearly;
    find_uv_sets(mesh, view_.texcoords);
    take(executor, MaterialTable(mesh.info, use, executor.workers()));
    runs_ = executor.upload(std::span(mesh.info.materials.runs()));
    view_.material_runs = {runs_.data(), runs_.size()};
    view_.has_colours = view_.has_colours || !mesh.colours.empty() || !mesh.face_colours.empty();
  }

  const ColourView& view() const { return view_; }
  const Warnings& warnings() const { return warnings_; }

 private:
  void take(Executor& executor, MaterialTable table) {
    for (const MaterialView& material : table.materials) {
      view_.has_colours = view_.has_colours || material.colour != Rgba() || material.base.exists();
      view_.has_cutouts = view_.has_cutouts || material.opacity.exists();
    }
    materials_ = executor.template upload<MaterialView>(table.materials);
    texels_ = executor.adopt(std::move(table.texels));
    gamma_ = executor.upload(std::span(&gamma_levels(), 1));
    view_.materials = materials_.data();
    view_.last_material = static_cast<uint32_t>(materials_.size() - 1);
    view_.texels = texels_.data();
    view_.gamma = {gamma_.data()};
    warnings_ = std::move(table.warnings);
  }

  ColourView view_;
  Warnings warnings_;
  BufferOf<Executor, Rgba> of_triangles_;
  BufferOf<Executor, MaterialView> materials_;
  BufferOf<Executor, Labels::Run> runs_;
  BufferOf<Executor, Texel> texels_;
  BufferOf<Executor, GammaLevels> gamma_;
};

}  // namespace meshgauge
