// The kernels of perspective views. Cameras and depths are in the coordinates of the surface's tree.
#pragma once

#include "algorithms/render/fragments.h"
#include "algorithms/render/views.h"

namespace meshgauge {

struct PerspectiveHit {
  const ObbBvh4::Entry* entry = nullptr;  // Null for the background.
  double rank = kInfinity;                // Its depth, and a little more for a back.
  double depth = 0;
  Vec3 weights{};
};

struct PerspectiveScene {
  ObbBvh4 tree;
  ColourView colours;
  CornerValues<Vec3> normals;
  Axes lights;  // To the right, up and to the front. The light is fixed to the mesh, so a point looks the
                // same in all views.

  // The rays are neighbours, so they go through the tree as one thick ray.
  template <class Rays>
  MG_HD void cast(const PinholeCamera& camera, const Rays& rays, PerspectiveHit* hits) const {
    const Vec3 middle = camera.ray_through(rays.middle());
    const Vec3 unit = normalized(camera.axes.combined(middle));
    const double spread = Rays::kRadius / lesser(camera.focal.x, camera.focal.y);
    // The tree lies in the unit ball.
    const double radius = spread * (length(camera.eye) + 1) / greater(length(middle) - spread, 1.0);
    const double to_nearest = -dot(camera.eye, unit);
    if (length(camera.eye + unit * to_nearest) > 1 + radius) return;
    const double skipped = greater(to_nearest - 1.001, 0.0);

    Vec3 directions[Rays::kCount];
    for (int ray = 0; ray < Rays::kCount; ++ray) directions[ray] = camera.ray_through(rays.place_of(ray));
    double deepest = kInfinity;
    tree.traverse_ray(camera.eye + unit * skipped, unit, radius, deepest, [&](const ObbBvh4::Entry& entry) {
      const Facet facet{camera.axes(entry.facet.a - camera.eye), camera.axes(entry.facet.b - camera.eye),
                        camera.axes(entry.facet.c - camera.eye)};
      // Two triangles get exactly opposite planes through the edge between them, so no ray slips through.
      const Axes edge_planes{cross(facet.b, facet.c), cross(facet.c, facet.a), cross(facet.a, facet.b)};
      double farthest = 0;
      for (int ray = 0; ray < Rays::kCount; ++ray) {
        try_hit(entry, {facet.a.z, facet.b.z, facet.c.z}, edge_planes(directions[ray]), hits[ray]);
        farthest = greater(farthest, hits[ray].rank);
      }
      deepest = farthest * (length(middle) + spread) - skipped;
    });
  }

  // On the side of the camera.
  static MG_HD Vec3 flat_normal(const PinholeCamera& camera, const PerspectiveHit& hit) {
    const Vec3 normal = hit.entry->facet.normal();
    return dot(normal, camera.eye - hit.entry->facet.a) < 0 ? normal * -1 : normal;
  }

  MG_HD Vec3 colour_of(const PinholeCamera& camera, const PerspectiveHit& hit) const {
    const uint32_t triangle = hit.entry->triangle;
    const Vec3 flat = flat_normal(camera, hit);
    const double pixel_area = hit.depth * hit.depth / (camera.focal.x * camera.focal.y);
    const double seen_area = hit.entry->facet.area() * greater(fabs(dot(flat, camera.axes.z)), 0.25);
    const Vec3 own =
        colours.has_colours ? colours.at(triangle, hit.weights, pixel_area / seen_area) : Vec3{0.8, 0.8, 0.8};
    if (colours.material_of(triangle).is_unlit) return own;
    const Vec3 normal = lights(smooth_normal(normals, triangle, hit.weights, flat));
    const double key = greater(dot(normal, {-0.48, 0.6, 0.64}), 0.0);
    const double fill = greater(dot(normal, {0.8, 0, -0.6}), 0.0);
    return own * (0.68 + 0.14 * normal.y + 0.24 * key + 0.14 * fill);
  }

 private:
  // `heights` are the corners' z in the camera's axes.
  MG_HD void try_hit(const ObbBvh4::Entry& entry, Vec3 heights, Vec3 volumes, PerspectiveHit& best) const {
    if (min_component(volumes) < 0 && max_component(volumes) > 0) return;
    const double sum = volumes.x + volumes.y + volumes.z;
    if (sum == 0) return;
    const Vec3 weights = volumes / sum;
    const double depth = -dot(weights, heights);
    // Where a front and a back lie in one place, as on a two-sided sheet, the front is seen.
    const double rank = sum > 0 ? depth + 0x1p-20 : depth;
    if (depth <= 0 || rank > best.rank || (rank == best.rank && entry.triangle > best.entry->triangle))
      return;
    if (!entry.facet.has_area() || (colours.has_cutouts && colours.is_cut_out(entry.triangle, weights)))
      return;
    best = {&entry, rank, depth, weights};
  }
};

// Several views, whose pixels follow each other.
struct ViewBatch {
  const PinholeCamera* cameras;
  uint32_t width, height;
  Texel* centres;  // What is seen at the centre of each pixel.

  MG_HD size_t index_of(size_t view, int x, int y) const { return (view * height + y) * width + x; }
  MG_HD bool has(int x, int y) const {
    return static_cast<uint32_t>(x) < width && static_cast<uint32_t>(y) < height;
  }

  static MG_HD Texel texel_of(Vec3 colour, double opacity) {
    const Rgb levels = Rgb::of(colour);
    return {levels.red, levels.green, levels.blue, Rgb::level(opacity)};
  }
};

// An item is a square of pixels. Their number changes only the speed.
template <int kSide>
struct CastViewRays {
  static constexpr const char* kName = "cast_view_rays";
  static constexpr bool kIsSlow = true;
  PerspectiveScene scene;
  ViewBatch batch;
  double tree_scale;
  float* depths;  // Each of these may be null.
  Rgb* normals;
  uint8_t* masks;

  MG_HD size_t columns() const { return divide_up(batch.width, kSide); }
  MG_HD size_t items_per_view() const { return columns() * divide_up(batch.height, kSide); }

  MG_HD void operator()(size_t item) const {
    const size_t view = item / items_per_view();
    const size_t within = item % items_per_view();
    const PixelSquare<kSide> square{static_cast<int>(within % columns()) * kSide,
                                    static_cast<int>(within / columns()) * kSide};
    const PinholeCamera& camera = batch.cameras[view];
    PerspectiveHit hits[kSide * kSide];
    scene.cast(camera, square, hits);
    for (int ray = 0; ray < kSide * kSide; ++ray) {
      const int x = square.left + ray % kSide;
      const int y = square.top + ray / kSide;
      if (!batch.has(x, y)) continue;
      const size_t pixel = batch.index_of(view, x, y);
      const PerspectiveHit& hit = hits[ray];
      const bool is_hit = hit.entry != nullptr;
      batch.centres[pixel] = is_hit ? ViewBatch::texel_of(scene.colour_of(camera, hit), 1) : Texel{};
      if (depths != nullptr) depths[pixel] = static_cast<float>(hit.depth / tree_scale);
      if (masks != nullptr) masks[pixel] = is_hit ? UINT8_MAX : 0;
      if (normals != nullptr) {
        normals[pixel] =
            is_hit ? Rgb::of((PerspectiveScene::flat_normal(camera, hit) + Vec3{1, 1, 1}) / 2) : Rgb{};
      }
    }
  }
};

// An item is a pixel. One that differs from a neighbour gets four more rays.
struct AntialiasViews {
  static constexpr const char* kName = "antialias_views";
  static constexpr bool kIsSlow = true;
  PerspectiveScene scene;
  ViewBatch batch;
  Background background;
  Texel* pixels;

  MG_HD bool differs_from_a_neighbour(size_t pixel, int x, int y) const {
    constexpr int kContrast = 36;
    const Texel own = batch.centres[pixel];
    const auto differs = [&](int right, int down) {
      if (!batch.has(x + right, y + down)) return false;
      const Texel other = batch.centres[pixel + right + ptrdiff_t{down} * batch.width];
      return other.alpha != own.alpha ||
             abs(other.red - own.red) + abs(other.green - own.green) + abs(other.blue - own.blue) > kContrast;
    };
    return differs(-1, 0) || differs(1, 0) || differs(0, -1) || differs(0, 1);
  }

  MG_HD Texel resampled(const PinholeCamera& camera, int x, int y) const {
    PerspectiveHit hits[Subpixels::kCount];
    scene.cast(camera, Subpixels{x, y}, hits);
    Vec3 sum{};
    double opacity = 0;
    for (const PerspectiveHit& hit : hits) {
      if (hit.entry == nullptr) continue;
      sum += scene.colour_of(camera, hit) / Subpixels::kCount;
      opacity += 1.0 / Subpixels::kCount;
    }
    if (!background.is_transparent)
      return ViewBatch::texel_of(sum + background.colour.shares() * (1 - opacity), 1);
    return opacity > 0 ? ViewBatch::texel_of(sum / opacity, opacity) : Texel{};
  }

  MG_HD void operator()(size_t pixel) const {
    const uint32_t row = static_cast<uint32_t>(pixel) / batch.width;
    const auto x = static_cast<int>(static_cast<uint32_t>(pixel) % batch.width);
    const auto y = static_cast<int>(row % batch.height);
    if (differs_from_a_neighbour(pixel, x, y)) {
      pixels[pixel] = resampled(batch.cameras[row / batch.height], x, y);
    } else if (batch.centres[pixel].alpha != 0 || background.is_transparent) {
      pixels[pixel] = batch.centres[pixel];
    } else {
      pixels[pixel] = {background.colour.red, background.colour.green, background.colour.blue, UINT8_MAX};
    }
  }
};

}  // namespace meshgauge
