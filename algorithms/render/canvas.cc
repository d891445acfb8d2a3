#include "algorithms/render/canvas.h"

#include "core/geometry/distance.h"

namespace meshgauge {

CoverageMask::CoverageMask(Picture& picture, const Rectangle& area)
    : picture_(picture), area_(area), cover_(size_t{area.width} * area.height) {}

// cover_at(centre) says how much of a pixel a shape covers. It may go beyond 0 and 1.
template <class CoverAt>
void CoverageMask::cover(Vec2 low, Vec2 high, const CoverAt& cover_at) {
  const auto within = [](double place, uint32_t end) {
    return static_cast<uint32_t>(clamped(place, 0.0, 1.0 * end));
  };
  for (uint32_t y = within(low.y, area_.height); y < within(high.y + 1, area_.height); ++y) {
    for (uint32_t x = within(low.x, area_.width); x < within(high.x + 1, area_.width); ++x) {
      const uint8_t own = Rgb::level(cover_at(Vec3{x + 0.5, y + 0.5, 0}));
      uint8_t& most = cover_[size_t{y} * area_.width + x];
      if (most == 0 && own > 0) touched_.push_back(y * area_.width + x);
      most = greater(most, own);
    }
  }
}

void CoverageMask::add_line(Vec2 from, Vec2 to, double radius, double opacity) {
  cover({lesser(from.x, to.x) - radius, lesser(from.y, to.y) - radius},
        {greater(from.x, to.x) + radius, greater(from.y, to.y) + radius}, [&](Vec3 pixel) {
          const double distance =
              sqrt(squared_distance_to_segment(pixel, {from.x, from.y, 0}, {to.x, to.y, 0}));
          return opacity * lesser(radius + 0.5 - distance, 1.0);
        });
}

void CoverageMask::add_ring(Vec2 center, double radius, double thickness) {
  const double reach = radius + thickness;
  cover({center.x - reach, center.y - reach}, {center.x + reach, center.y + reach}, [&](Vec3 pixel) {
    return thickness / 2 + 0.5 - fabs(length(pixel - Vec3{center.x, center.y, 0}) - radius);
  });
}

void CoverageMask::paint(Rgb colour) {
  for (const uint32_t place : touched_) {
    const size_t pixel =
        size_t{area_.top + place / area_.width} * picture_.width + area_.left + place % area_.width;
    const double share = std::exchange(cover_[place], 0) / 255.0;
    picture_.pixels[pixel] = Rgb::of(picture_.pixels[pixel].shares() * (1 - share) + colour.shares() * share);
    if (!picture_.opacities.empty())
      picture_.opacities[pixel] = Rgb::level(picture_.opacities[pixel] / 255.0 * (1 - share) + share);
  }
  touched_.clear();
}

}  // namespace meshgauge
