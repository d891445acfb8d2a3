// The colour of each point of a surface, for kernels.
#pragma once

#include <algorithm>

#include "mesh/view.h"

namespace meshgauge {

// Colours are red, green and blue in sRGB, from 0 to 1.
struct ColourView {
  const Rgba* of_vertices = nullptr;  // Each array may be null.
  const Triangle* corners = nullptr;  // Into that.
  const Rgba* of_triangles = nullptr;
  LabelRuns materials{};
  const Rgba* of_materials = nullptr;

  // That of its vertices, or else of its face, or else of its material. White stands for none.
  MG_HD Vec3 at(size_t triangle, Vec3 weights) const {
    const Vec3 white{1, 1, 1};
    const auto channels = [](const Rgba& colour) { return Vec3{colour.red, colour.green, colour.blue}; };
    if (of_vertices != nullptr && corners[triangle].complete()) {
      const auto [a, b, c] = corners[triangle];
      const Facet own{channels(of_vertices[a]), channels(of_vertices[b]), channels(of_vertices[c])};
      if (own.a != white || own.b != white || own.c != white) {
        const Vec3 mixed = own.at({weights.y, weights.z});
        const auto share = [](double value) { return clamped(value, 0.0, 1.0); };
        return {share(mixed.x), share(mixed.y), share(mixed.z)};
      }
    }
    if (of_triangles != nullptr && channels(of_triangles[triangle]) != white)
      return channels(of_triangles[triangle]);
    const uint32_t material = of_materials == nullptr ? kNone : materials.name_of(triangle);
    return material == kNone ? white : channels(of_materials[material]);
  }

  MG_HD bool has_any() const {
    return of_vertices != nullptr || of_triangles != nullptr || of_materials != nullptr;
  }
};

// The mesh must have been loaded with needs::kColours.
template <class Executor>
class SurfaceColours {
 public:
  // `triangles` stand for the mesh's own where its colours have no indices, as in a cloud.
  SurfaceColours(Executor& executor, const MeshOf<Executor>& mesh, const Triangle* triangles)
      : of_vertices_(mesh.colours.values.data()),
        corners_(mesh.colours.indices.empty() ? triangles : mesh.colours.indices.data()) {
    const MeshInfo& info = mesh.info;
    if (!mesh.face_colours.empty()) {
      of_triangles_ = executor.template upload<Rgba>(
          spread_over_triangles<Rgba>(download_vector(executor, mesh.face_colours.values),
                                      mesh.triangles.size(), download_vector(executor, mesh.continues_face)));
    }
    std::vector<Rgba> of_materials;
    for (const std::string& name : info.materials.names()) {
      const auto found = info.materials_by_name.find(name);
      of_materials.push_back(found == info.materials_by_name.end() ? Rgba()
                                                                   : found->second.colour.value_or(Rgba()));
    }
    if (std::ranges::count(of_materials, Rgba()) == std::ssize(of_materials)) return;
    of_materials_ = executor.template upload<Rgba>(of_materials);
    runs_ = executor.upload(std::span(info.materials.runs()));
  }

  ColourView view() const {
    return {of_vertices_, corners_, of_triangles_.data(), {runs_.data(), runs_.size()}, of_materials_.data()};
  }

 private:
  const Rgba* of_vertices_;
  const Triangle* corners_;
  BufferOf<Executor, Rgba> of_triangles_;
  BufferOf<Executor, Rgba> of_materials_;
  BufferOf<Executor, Labels::Run> runs_;
};

}  // namespace meshgauge
