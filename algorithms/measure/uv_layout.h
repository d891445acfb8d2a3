// How triangles lie in their textures: the kernels of the section `texels`.
#pragma once

#include "algorithms/measure/summary.h"
#include "core/exec/disjoint_sets.h"
#include "core/geometry/hash.h"
#include "mesh/surface_colours.h"

namespace meshgauge {

// Where a material's triangles lie. Materials that share an image share an atlas.
struct AtlasUse {
  uint32_t atlas = kNone;  // kNone if its triangles don't count.
  TextureView texture;     // Without texels. Its size is 0 if that isn't known.
};

// In shares of the image's width and height.
struct UvTriangle {
  const AtlasUse* use = nullptr;  // Null if it doesn't count.
  Vec2 corners[3]{};

  MG_HD double area() const { return fabs(orient2d_inexact(corners[0], corners[1], corners[2])) / 2; }
};

struct UvLayout {
  PackedView mesh;
  LabelRuns material_runs;
  const AtlasUse* uses;
  uint32_t last_use;  // It is for the triangles without a material.
  CornerValues<Vec2> texcoords[kUvSets];

  MG_HD UvTriangle at(size_t triangle) const {
    const AtlasUse& use =
        uses[material_runs.count == 0 ? last_use : lesser(material_runs.name_of(triangle), last_use)];
    const CornerValues<Vec2>& set = texcoords[use.texture.uv_set];
    if (use.atlas == kNone || !set.has(triangle)) return {};
    UvTriangle own{&use};
    for (uint32_t side = 0; side < 3; ++side) {
      own.corners[side] = use.texture.place_of(set.at(triangle, side));
      if (!(fabs(own.corners[side].x) + fabs(own.corners[side].y) < 1e9)) return {};
    }
    return own;
  }
};

struct MeasureTexelDensity {
  using Total = Series;
  static constexpr const char* kName = "texel_density";
  UvLayout layout;
  PercentileSlots values;

  MG_HD void operator()(size_t triangle, Series& densities) const {
    const UvTriangle own = layout.at(triangle);
    const double area = facet_of(layout.mesh, triangle).area();
    if (own.use == nullptr || !own.use->texture.exists() || area == 0) return;
    densities.add(sqrt(own.area() * own.use->texture.width * own.use->texture.height) / sqrt(area));
  }

  MG_HD void operator()(size_t triangle) const {
    Series own;
    (*this)(triangle, own);
    if (own.count > 0) values.record(triangle, own.sum);
  }
};

// Half-edges get the same key if their ends agree in space and in the atlas. 0 is for those that don't count.
struct KeyUvEdges {
  using Total = Count;  // Of the triangles that count.
  static constexpr const char* kName = "key_uv_edges";
  UvLayout layout;
  uint64_t* keys;

  MG_HD void operator()(size_t triangle, Count& count) const {
    const UvTriangle own = layout.at(triangle);
    const Facet facet = facet_of(layout.mesh, triangle);
    const bool counts = own.use != nullptr && facet.has_area();
    const auto hash_of = [&](uint32_t side) {
      const Vec2 place = own.corners[side];
      return hash_in_order(hash_position(facet.corner(side)), hash_position({place.x, place.y, 0}),
                           own.use->atlas);
    };
    for (uint32_t side = 0; side < 3; ++side)
      keys[corner_of(triangle, side)] = counts ? (hash_of(side) + hash_of((side + 1) % 3)) | 1 : 0;
    count.value += counts ? 1 : 0;
  }
};

struct JoinCharts {
  using Total = Count;
  static constexpr const char* kName = "join_charts";
  const uint64_t* keys;  // Sorted.
  const uint32_t* corners;
  DisjointSets charts;

  MG_HD void operator()(size_t entry, Count& joins) const {
    if (entry > 0 && keys[entry] != 0 && keys[entry] == keys[entry - 1])
      joins.value += charts.join(corners[entry] / 3, corners[entry - 1] / 3);
  }
};

// For each atlas, a square of cells. A cell holds by how much the number of triangles over its centre exceeds
// that of the cell to its left, so a triangle costs only its rows. The image repeats.
struct CoverageRaster {
  uint32_t* steps;
  uint32_t side;  // A power of two.
};

struct RasterizeUvs {
  static constexpr const char* kName = "rasterize_uvs";
  static constexpr bool kIsSlow = true;

  // No cell needs to tell more repeats apart, and this keeps its count from overflowing.
  static constexpr int64_t kMaxRepeats = 16;

  UvLayout layout;
  CoverageRaster raster;

  // The first cell whose centre is at or beyond that place. The odd offset keeps centres off round UVs.
  MG_HD int64_t cell_from(double place) const {
    return static_cast<int64_t>(ceil(place * raster.side - 0.4871));
  }

  MG_HD void add_run(uint32_t* row, int64_t begin, int64_t end, uint32_t weight) const {
    const int64_t last = raster.side - 1;
    const int64_t laps = lesser(((end & ~last) - (begin & ~last)) / raster.side, kMaxRepeats);
    if (laps > 0) atomic_add(row, weight * static_cast<uint32_t>(laps));
    atomic_add(row + (begin & last), weight);
    atomic_add(row + (end & last), 0 - weight);
  }

  MG_HD void operator()(size_t triangle) const {
    const UvTriangle own = layout.at(triangle);
    if (own.use == nullptr || !facet_of(layout.mesh, triangle).has_area()) return;
    Range heights;
    for (const Vec2 corner : own.corners) heights.add(corner.y);
    const int64_t end = cell_from(heights.max);
    // Of a triangle that spans many repeats, some rows stand for the rest. An odd stride reaches each row of
    // the image.
    const int64_t stride = (end - cell_from(heights.min)) / (4 * int64_t{raster.side}) | 1;
    for (int64_t row = cell_from(heights.min); row < end; row += stride) {
      const double y = (static_cast<double>(row) + 0.4871) / raster.side;
      Range across;
      for (int side = 0; side < 3; ++side) {
        // From its lower end, so that two triangles agree about the edge between them.
        const Vec2 one = own.corners[side];
        const Vec2 other = own.corners[(side + 1) % 3];
        const Vec2 low = one.y < other.y ? one : other;
        const Vec2 high = one.y < other.y ? other : one;
        if (cell_from(low.y) <= row && row < cell_from(high.y))
          across.add(low.x + clamped((y - low.y) / (high.y - low.y), 0.0, 1.0) * (high.x - low.x));
      }
      const size_t line = size_t{own.use->atlas} * raster.side + (row & (raster.side - 1));
      add_run(raster.steps + line * raster.side, cell_from(across.min), cell_from(across.max),
              static_cast<uint32_t>(lesser(stride, kMaxRepeats)));
    }
  }
};

struct CoverageTotal {
  uint64_t covered = 0;  // Cells.
  uint64_t once = 0;
  uint64_t layers = 0;  // The cells under each triangle, added up.

  MG_HD void merge(const CoverageTotal& other) {
    covered += other.covered;
    once += other.once;
    layers += other.layers;
  }
};

// An item is a row of an atlas.
struct SumCoverage {
  using Total = CoverageTotal;
  static constexpr const char* kName = "sum_coverage";
  CoverageRaster raster;

  MG_HD void operator()(size_t row, CoverageTotal& total) const {
    uint32_t layers = 0;
    for (size_t cell = row * raster.side; cell < (row + 1) * raster.side; ++cell) {
      layers += raster.steps[cell];
      total.merge({layers > 0 ? 1U : 0U, layers == 1 ? 1U : 0U, layers});
    }
  }
};

}  // namespace meshgauge
