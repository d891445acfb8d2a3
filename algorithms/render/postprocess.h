// From a view's fragments to its pixels: screen-space ambient occlusion, outlines, and supersampling where
// neighbouring pixels differ.
#pragma once

#include "algorithms/render/shader.h"

namespace meshgauge {

// For a pixel that shows the surface, before its neighbours are looked at.
struct ShadedPixel {
  Rgb colour;
  uint8_t occlusion;
};

// Ambient occlusion is estimated from a few nearby fragments. Each pixel of a 4 x 4 square samples different
// ones, and FinishPixels averages over such a square.
struct ShadePixels {
  static constexpr const char* kName = "shade_pixels";
  static constexpr int kTaps = 5;
  Shader shader;
  GBuffer grid;
  float reach;  // In pixels.
  ShadedPixel* rough;
  uint32_t* shows_back;

  MG_HD float occlusion_at(const Fragment& own, int x, int y) const {
    // They lie on a spiral that turns by the golden angle.
    constexpr float kCosine = -0.73736888F;
    constexpr float kSine = 0.67549029F;
    const int phase = (x % 4 * 5 + y % 4 * 4 + y % 4 / 2 * 2) % 16;
    const float tangent = static_cast<float>(phase * 7 % 16 - 8) / 8;
    const float scale = (phase % 2 == 0 ? reach : -reach) / (1 + tangent * tangent);
    float across = (1 - tangent * tangent) * scale;
    float down = 2 * tangent * scale;
    float sum = 0;
    for (int tap = 0; tap < kTaps; ++tap) {
      const float share = (static_cast<float>(16 * tap + phase) + 4) / (16 * kTaps + 4);
      const auto right = static_cast<int>(across * share);
      const auto below = static_cast<int>(down * share);
      if (const Fragment other = grid.at(x + right, y + below);
          other.is_hit() && other.triangle != own.triangle) {
        const auto step_x = static_cast<float>(right);
        const auto step_y = static_cast<float>(below);
        const float step_z = other.height - own.height;
        const float square = step_x * step_x + step_y * step_y + step_z * step_z + 1;
        // What is far in front casts no shade.
        sum += greater(own.rise_along(step_x, step_y, step_z) / sqrtf(square) - 0.1F, 0.0F) /
               (1 + square / (6 * reach * reach));
      }
      const float turned = kCosine * across - kSine * down;
      down = kSine * across + kCosine * down;
      across = turned;
    }
    return sum / kTaps;
  }

  MG_HD void operator()(size_t pixel) const {
    const Fragment own = grid.fragments[pixel];
    if (!own.is_hit()) {
      rough[pixel] = {palette::background(), 0};
      return;
    }
    const int x = grid.column_of(pixel);
    const int y = grid.row_of(pixel);
    if (own.is_back != 0 && stale_load(shows_back) == 0) shared_store(shows_back, 1);
    rough[pixel] = {Rgb::of(shader.colour_of(own, x + 0.5, y + 0.5, pixel)),
                    static_cast<uint8_t>(255 * occlusion_at(own, x, y))};
  }
};

template <class Scene>
struct FinishPixels {
  static constexpr const char* kName = "finish_pixels";
  static constexpr bool kIsSlow = true;
  Scene scene;
  Shader shader;
  GBuffer grid;
  const ShadedPixel* rough;
  Rgb* pixels;
  uint8_t* opacities;  // May be null.

  // The four beside a pixel.
  static MG_HD int step_x(int side) { return side < 2 ? 2 * side - 1 : 0; }
  static MG_HD int step_y(int side) { return side < 2 ? 0 : 2 * side - 5; }

  MG_HD double shade_at(int x, int y) const {
    int sum = 0;
    for (int row = greater(y - 2, 0); row < lesser(y + 2, static_cast<int>(grid.height)); ++row) {
      for (int column = greater(x - 2, 0); column < lesser(x + 2, static_cast<int>(grid.width)); ++column) {
        sum += rough[grid.index_of(column, row)].occlusion;
      }
    }
    return greater(1 - (shader.show == RenderMode::kShaded ? 1.5 : 0.9) * sum / (16 * 255), 0.4);
  }

  MG_HD bool differs_from_a_neighbour(const Fragment& own, int x, int y) const {
    constexpr int kContrast = 24;
    const Rgb colour = rough[grid.index_of(x, y)].colour;
    for (int side = 0; side < 4; ++side) {
      const Fragment other = grid.at(x + step_x(side), y + step_y(side));
      if (other.triangle == own.triangle) continue;
      if (own.has_edge_between(other, static_cast<float>(step_x(side)), static_cast<float>(step_y(side))))
        return true;
      const Rgb beside = rough[grid.index_of(x + step_x(side), y + step_y(side))].colour;
      if (abs(beside.red - colour.red) + abs(beside.green - colour.green) + abs(beside.blue - colour.blue) >
          kContrast)
        return true;
    }
    return false;
  }

  // One whose centre shows the surface, by choice the same triangle.
  MG_HD size_t pixel_like(const Fragment& sample, int x, int y) const {
    size_t best = grid.index_of(x, y);
    for (int side = 0; side < 4 && grid.fragments[best].triangle != sample.triangle; ++side) {
      const Fragment other = grid.at(x + step_x(side), y + step_y(side));
      if (other.triangle == sample.triangle || (other.is_hit() && !grid.fragments[best].is_hit()))
        best = grid.index_of(x + step_x(side), y + step_y(side));
    }
    return best;
  }

  // From four more rays. The line is as dark as they are often parted from the pixels around.
  MG_HD Vec3 resampled(int x, int y, double shade, double& opacity) const {
    const Subpixels rays{x, y};
    Fragment samples[Subpixels::kCount];
    scene.cast(rays, [&](int ray, const Fragment& sample) { samples[ray] = sample; });
    Vec3 sum{};
    int hits = 0;
    int edge_votes = 0;
    for (int ray = 0; ray < Subpixels::kCount; ++ray) {
      const Fragment& sample = samples[ray];
      const Vec2 place = rays.place_of(ray);
      sum += sample.is_hit() ? shader.colour_of(sample, place.x, place.y, pixel_like(sample, x, y)) * shade
                             : palette::background().shares();
      hits += sample.is_hit() ? 1 : 0;
      if (!Scene::kHasOutlines) continue;
      // Those with the opposite ray count too, since they tell how near the centre the edge runs.
      const Vec2 across = rays.place_of(Subpixels::kCount - 1 - ray) - place;
      edge_votes += sample.has_edge_between(samples[Subpixels::kCount - 1 - ray],
                                            static_cast<float>(across.x), static_cast<float>(across.y))
                        ? 1
                        : 0;
      for (int side = 0; side < 4; ++side) {
        const Vec2 step = Vec2{x + 0.5 + step_x(side), y + 0.5 + step_y(side)} - place;
        edge_votes += sample.has_edge_between(grid.at(x + step_x(side), y + step_y(side)),
                                              static_cast<float>(step.x), static_cast<float>(step.y))
                          ? 1
                          : 0;
      }
    }
    const double line = lesser(greater(edge_votes - 2, 0) / 16.0, 0.7);
    opacity = hits * ((1 - line) / Subpixels::kCount) + line;
    return sum * ((1 - line) / Subpixels::kCount) + palette::ink().shares() * line;
  }

  MG_HD void operator()(size_t pixel) const {
    const int x = grid.column_of(pixel);
    const int y = grid.row_of(pixel);
    const Fragment own = grid.fragments[pixel];
    double opacity = own.is_hit() ? 1 : 0;
    if (differs_from_a_neighbour(own, x, y)) {
      pixels[pixel] = Rgb::of(resampled(x, y, shade_at(x, y), opacity));
    } else {
      pixels[pixel] =
          own.is_hit() ? Rgb::of(rough[pixel].colour.shares() * shade_at(x, y)) : palette::background();
    }
    if (opacities != nullptr) opacities[pixel] = Rgb::level(opacity);
  }
};

}  // namespace meshgauge
