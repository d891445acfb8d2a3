#pragma once

#include "analysis/view.h"
#include "core/limits.h"
#include "core/report.h"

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
    const double area = 0.5 * orientation(a, b, c);
    total.merge({fabs(area), 1, area < 0 ? 1U : 0U});
  }
};

template <class Executor, template <class> class Buffer>
std::optional<UvReport> measure_uv(Executor& executor, const Mesh<Buffer>& mesh, double surface_area) {
  if (mesh.texcoords.empty()) return std::nullopt;
  const Box box = executor.reduce(mesh.texcoords.size(), BoundTexcoords{mesh.texcoords.data()});
  const UvTotal total = executor.reduce(mesh.triangle_texcoords.size(),
                                        SumUvAreas{mesh.texcoords.data(), mesh.triangle_texcoords.data()});
  UvReport report;
  if (!box.empty()) {
    report.min = Vec2{box.min.x, box.min.y};
    report.max = Vec2{box.max.x, box.max.y};
  }
  report.area = total.area;
  if (surface_area > 0) report.density = sqrt(total.area / surface_area);
  report.flipped_triangles = total.flipped;
  report.unmapped_triangles = mesh.triangles.size() - total.mapped;
  return report;
}

}  // namespace meshgauge
