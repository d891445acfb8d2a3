// Looks up textures in kernels, with only the arithmetic that rounds alike on every back end.
#pragma once

#include "core/geometry/triangle.h"
#include "mesh/texture.h"

namespace meshgauge {

struct GammaLevels {
  // No two levels of sRGB are as close as one such step of linear light.
  static constexpr int kSteps = 4096;

  double linear[256];            // The light of each level.
  uint8_t level_at[kSteps + 1];  // The last at or below each step, and at most 254.
};

// Between sRGB and linear light, by tables.
struct GammaTable {
  const GammaLevels* levels;

  MG_HD double decoded(double srgb) const {
    const double* linear = levels->linear;
    const int below = lesser(static_cast<int>(srgb * 255), 254);
    return linear[below] + (linear[below + 1] - linear[below]) * (srgb * 255 - below);
  }

  MG_HD double encoded(double light) const {
    const double* linear = levels->linear;
    int below =
        levels->level_at[static_cast<int>((light > 0 ? lesser(light, 1.0) : 0) * GammaLevels::kSteps)];
    below += below < 254 && linear[below + 1] <= light ? 1 : 0;
    return lesser((below + (light - linear[below]) / (linear[below + 1] - linear[below])) / 255, 1.0);
  }

  // Three colours in sRGB, weighted in linear light.
  MG_HD Vec3 blend(const Facet& colours, Vec3 weights) const {
    const auto of = [&](int axis) {
      return encoded(
          dot({decoded(colours.a[axis]), decoded(colours.b[axis]), decoded(colours.c[axis])}, weights));
    };
    return {of(0), of(1), of(2)};
  }
};

struct LinearTexel {
  Vec3 colour{1, 1, 1};
  double alpha = 1;
};

struct TextureView {
  size_t first_texel = 0;
  uint32_t width = 0;  // 0 if there is none.
  uint32_t height = 0;
  uint32_t levels = 1;  // Each is half as wide and high as the one before, and follows it.
  uint32_t uv_set = 0;
  Vec3 to_x{};  // From (u, v, 1) to shares of its width, and of its height from the top.
  Vec3 to_y{};
  Wrap wrap_x = Wrap::kRepeat;
  Wrap wrap_y = Wrap::kRepeat;
  bool is_pixelated = false;
  bool has_alpha = false;

  MG_HD bool exists() const { return width > 0; }

  static MG_HD uint32_t halved(uint32_t side) { return greater(side / 2, 1U); }

  MG_HD Vec2 place_of(Vec2 uv) const { return {dot(to_x, {uv.x, uv.y, 1}), dot(to_y, {uv.x, uv.y, 1})}; }

  // `footprint` is the area in UV space that the value stands for.
  MG_HD LinearTexel at(Vec2 uv, double footprint, const Texel* texels, const GammaTable& gamma) const {
    const Vec2 place = place_of(uv);
    if (!(fabs(place.x) + fabs(place.y) < 1e9)) return {};
    texels += first_texel;
    uint32_t columns = width;
    uint32_t rows = height;
    const double share = footprint * fabs(to_x.x * to_y.y - to_x.y * to_y.x);
    uint32_t level = 1;
    for (; level < levels && share * columns * rows > 3; ++level) {
      texels += size_t{columns} * rows;
      columns = halved(columns);
      rows = halved(rows);
    }
    const bool is_filtered = !is_pixelated || level > 1;
    const Between x = between(place.x, columns, wrap_x, is_filtered);
    const Between y = between(place.y, rows, wrap_y, is_filtered);
    const auto along_row = [&](uint32_t row) {
      const Texel* own = texels + size_t{row} * columns;
      return mixed(decoded(own[x.first], gamma), decoded(own[x.second], gamma), x.share);
    };
    return mixed(along_row(y.first), along_row(y.second), y.share);
  }

 private:
  struct Between {
    uint32_t first, second;
    double share;
  };

  static MG_HD Between between(double place, uint32_t size, Wrap wrap, bool is_filtered) {
    if (wrap == Wrap::kRepeat) place -= floor(place);
    if (wrap == Wrap::kMirror) place = 1 - fabs(place - 2 * floor(place / 2) - 1);
    const double scaled = clamped(place, 0.0, 1.0) * size - (is_filtered ? 0.5 : 0);
    const double before = floor(scaled);
    const auto within = [&](double index) {
      if (wrap == Wrap::kRepeat && index >= size) index = index - size;
      if (wrap == Wrap::kRepeat && index < 0) return size - 1;
      return static_cast<uint32_t>(clamped(index, 0.0, size - 1.0));
    };
    return {within(before), within(before + 1), is_filtered ? scaled - before : 0};
  }

  static MG_HD LinearTexel decoded(Texel texel, const GammaTable& gamma) {
    const double* linear = gamma.levels->linear;
    return {{linear[texel.red], linear[texel.green], linear[texel.blue]}, texel.alpha / 255.0};
  }

  static MG_HD LinearTexel mixed(const LinearTexel& from, const LinearTexel& to, double share) {
    return {from.colour + (to.colour - from.colour) * share, from.alpha + (to.alpha - from.alpha) * share};
  }
};

}  // namespace meshgauge
