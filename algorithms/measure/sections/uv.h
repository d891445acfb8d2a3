#pragma once

#include "algorithms/measure/request.h"
#include "core/limits.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct BoundTexcoords {
  using Total = Box;
  static constexpr const char* kName = "uv_bounds";
  const Vec2* texcoords;

  MG_HD void operator()(size_t index, Box& box) const {
    const Vec2 uv = texcoords[index];
    if (is_in_range(uv)) box.add({uv.x, uv.y, 0});
  }
};

struct UvTotal {
  double area = 0;
  uint64_t mapped = 0;
  uint64_t flipped = 0;

  MG_HD void merge(const UvTotal& other) {
    area += other.area;
    mapped += other.mapped;
    flipped += other.flipped;
  }
};

struct SumUvAreas {
  using Total = UvTotal;
  static constexpr const char* kName = "uv_area";
  const Vec2* texcoords;
  const Triangle* triangles;

  MG_HD void operator()(size_t index, UvTotal& total) const {
    const Triangle triangle = triangles[index];
    if (!triangle.complete()) return;
    const Vec2 a = texcoords[triangle.a];
    const Vec2 b = texcoords[triangle.b];
    const Vec2 c = texcoords[triangle.c];
    if (!is_in_range(a) || !is_in_range(b) || !is_in_range(c)) return;
    const double area = 0.5 * orient2d_inexact(a, b, c);
    total.merge({fabs(area), 1, area < 0 ? 1U : 0U});
  }
};

struct UvSection {
  static constexpr Field kField{"uv", "The texture coordinates, or null without any."};
  static constexpr Needs kNeeds = needs::kUvsAndNormals;

  bool exists = false;
  Box box;
  UvTotal total;
  std::optional<double> density;
  uint64_t unmapped_triangles = 0;

  void describe(FieldSink& out) const {
    out.group_or_null(exists, kField, [&] {
      out.add({"min", "The least u and v."}, only_if(!box.empty(), Vec2{box.min.x, box.min.y}));
      out.add({"max", "The greatest u and v."}, only_if(!box.empty(), Vec2{box.max.x, box.max.y}));
      out.add({"area", "What the triangles cover in the texture, with overlaps counted again."}, total.area);
      out.add({"density", "The square root of that over the surface's area.", Dimension::kUnrelated},
              density);
      out.add({"flipped_triangles", "Triangles that are mirrored in the texture."}, total.flipped);
      out.add({"unmapped_triangles", "Triangles without three finite texture coordinates."},
              unmapped_triangles);
    });
  }

  template <class Executor, class View>
  static UvSection measure(Surface<Executor, View>& surface, const Request& /*request*/) {
    const auto& mesh = surface.mesh();
    if (mesh.texcoords.empty()) return {};
    Executor& executor = surface.executor();
    UvSection section{
        true, executor.reduce(mesh.texcoords.values.size(), BoundTexcoords{mesh.texcoords.values.data()})};
    section.total = executor.reduce(mesh.texcoords.indices.size(),
                                    SumUvAreas{mesh.texcoords.values.data(), mesh.texcoords.indices.data()});
    if (const double area = surface.areas().area(); area > 0)
      section.density = sqrt(section.total.area / area);
    section.unmapped_triangles = mesh.triangles.size() - section.total.mapped;
    return section;
  }
};

}  // namespace meshgauge
