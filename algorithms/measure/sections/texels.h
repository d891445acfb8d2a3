#pragma once

#include "algorithms/measure/request.h"
#include "algorithms/measure/uv_layout.h"
#include "mesh/surface/surface.h"

namespace meshgauge {

struct TexelsSection {
  static constexpr Field kField{.name = "texels",
                                .meaning = "How the triangles lie in their textures, or null without UVs.",
                                .order_added = 11};
  static constexpr Needs kNeeds = needs::kUvsAndNormals | needs::kAsset | needs::kAllChannels;
  static constexpr bool kIsOptional = true;

  Summary density;
  std::optional<double> overlap;
  double coverage = 0;
  uint64_t charts = 0;

  void describe(FieldSink& out) const {
    out.group_or_null(charts > 0, kField, [&] {
      out.group(
          {"density", "Of each textured triangle, in pixels for each unit of length.", Dimension::kUnrelated},
          [&] { density.describe(out); });
      out.add({"overlap", "The share of the triangles' UV area that lies on another triangle."}, overlap);
      out.add({"coverage", "The share of the images that the triangles cover."}, coverage);
      out.add({"charts", "UV islands: sets of triangles that no seam parts."}, charts);
    });
  }

  // In the order of MeshInfo::shown_materials(). Returns the number of atlases too.
  static std::pair<std::vector<AtlasUse>, size_t> atlas_uses(const MeshInfo& info);

  template <class Executor>
  static TexelsSection measure(Surface<Executor>& surface, const Request& request) {
    const auto& mesh = surface.mesh();
    if (mesh.texcoords.indices.empty()) return {};
    Executor& executor = surface.executor();
    const auto [uses, atlases] = atlas_uses(mesh.info);
    const auto resident_uses = executor.template upload<AtlasUse>(uses);
    const auto runs = executor.upload(std::span(mesh.info.materials.runs()));
    UvLayout layout{surface.view(),
                    {runs.data(), runs.size()},
                    resident_uses.data(),
                    static_cast<uint32_t>(uses.size() - 1)};
    find_uv_sets(mesh, layout.texcoords);

    const size_t triangles = mesh.triangles.size();
    const MeasureTexelDensity densities{layout};
    TexelsSection section{summarize(executor, executor.reduce(triangles, densities), request.percentiles,
                                    triangles, densities)};
    section.charts = count_charts(executor, layout);
    section.measure_coverage(executor, layout, atlases);
    return section;
  }

 private:
  template <class Executor>
  static uint64_t count_charts(Executor& executor, const UvLayout& layout) {
    const size_t triangles = layout.mesh.triangle_count;
    auto keys = executor.template allocate<uint64_t>(3 * triangles);
    const uint64_t counted = executor.reduce(triangles, KeyUvEdges{layout, keys.data()}).value;
    auto corners = numbered(executor, keys.size());
    executor.sort(keys, corners, 64);
    auto parents = numbered(executor, triangles);
    return counted -
           executor.reduce(keys.size(), JoinCharts{keys.data(), corners.data(), {parents.data()}}).value;
  }

  template <class Executor>
  void measure_coverage(Executor& executor, const UvLayout& layout, size_t atlases) {
    constexpr size_t kMaxCells = size_t{1} << 22;
    uint32_t side = 1024;
    while (side > 16 && atlases * side * side > kMaxCells) side /= 2;
    auto steps = executor.template filled<uint32_t>(atlases * side * side, 0);
    const CoverageRaster raster{steps.data(), side};
    executor.for_each(layout.mesh.triangle_count, RasterizeUvs{layout, raster});
    const CoverageTotal total = executor.reduce(atlases * side, SumCoverage{raster});
    coverage = static_cast<double>(total.covered) / static_cast<double>(steps.size());
    if (total.layers > 0)
      overlap = static_cast<double>(total.layers - total.once) / static_cast<double>(total.layers);
  }
};

}  // namespace meshgauge
