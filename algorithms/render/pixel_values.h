// Thickness and distance are measured at each pixel, since one triangle of a CAD part can be a whole wall.
#pragma once

#include "algorithms/points/locate.h"
#include "algorithms/render/fragments.h"
#include "algorithms/solid/thickness.h"

namespace meshgauge {

struct ShowsSurface {
  static constexpr const char* kName = "find_surface_pixels";
  const Fragment* fragments;

  MG_HD bool operator()(size_t pixel) const { return fragments[pixel].is_hit(); }
};

// An item is one of the `pixels`. It gets its point, in the mesh's own coordinates.
struct SamplePixels {
  static constexpr const char* kName = "sample_pixels";
  GBuffer grid;
  Camera camera;
  FramedMesh surface;
  const uint32_t* pixels;
  Sample* samples;  // One of these two is null.
  Vec3* points;

  MG_HD void operator()(size_t item) const {
    const uint32_t triangle = grid.fragments[pixels[item]].triangle;
    const Vec3 seen = camera.unproject(grid.place_of(pixels[item]));
    const Vec3 point = surface.frame.original(PreparedTriangle(surface.facet(triangle)).nearest_to(seen));
    if (samples != nullptr) samples[item] = {point, {}, 1.0 * triangle, 0};
    if (points != nullptr) points[item] = point;
  }
};

struct SpreadPixelValues {
  static constexpr const char* kName = "spread_pixel_values";
  const uint32_t* pixels;
  const double* thicknesses;  // One of these two is null.
  const NearestHit* nearness;
  double scale;  // Of the tree that found those.
  double* by_pixel;

  MG_HD void operator()(size_t item) const {
    by_pixel[pixels[item]] = thicknesses != nullptr ? thicknesses[item] : nearness[item].distance / scale;
  }
};

}  // namespace meshgauge
