#include "algorithms/render/picture.h"

#include <fmt/format.h>

#include <cstring>

#include "algorithms/render/palette.h"

namespace meshgauge {

HostBuffer<uint8_t> Picture::interleaved() const {
  if (opacities.empty())
    return HostBuffer<uint8_t>(std::span(reinterpret_cast<const uint8_t*>(pixels.data()), 3 * pixels.size()));
  HostBuffer<uint8_t> bytes(4 * pixels.size());
  for (size_t pixel = 0; pixel < pixels.size(); ++pixel) {
    std::memcpy(&bytes[4 * pixel], &pixels[pixel], sizeof(Rgb));
    bytes[4 * pixel + 3] = opacities[pixel];
  }
  return bytes;
}

void replace_background(Picture& picture, const Background& background) {
  for (size_t pixel = 0; pixel < picture.pixels.size(); ++pixel) {
    const double opacity = picture.opacities[pixel] / 255.0;
    const Vec3 premultiplied =
        picture.pixels[pixel].shares() - palette::background().shares() * (1 - opacity);
    if (!background.is_transparent) {
      picture.pixels[pixel] = Rgb::of(premultiplied + background.colour.shares() * (1 - opacity));
    } else if (opacity > 0) {
      picture.pixels[pixel] = Rgb::of(premultiplied / opacity);
    }
  }
  if (!background.is_transparent) picture.opacities = {};
}

Picture side_by_side(const Picture& left, const Picture& right) {
  MG_ASSERT(left.height == right.height);
  Picture both{left.width + right.width, left.height};
  for (size_t row = 0; row < both.height; ++row) {
    for (const Picture* half : {&left, &right})
      both.pixels.append(std::span(half->pixels).subspan(row * half->width, half->width));
  }
  return both;
}

std::string_view Marks::name() const {
  static constexpr auto kNames = std::to_array<std::array<std::string_view, 2>>({
      {"non-manifold edge", "non-manifold edges"},
      {"misoriented edge", "misoriented edges"},
      {"non-manifold vertex", "non-manifold vertices"},
      {"repeated or flat triangle", "repeated or flat triangles"},
      {"open edge", "open edges"},
      {"intersecting triangle", "intersecting triangles"},
  });
  return kNames.at(static_cast<size_t>(kind)).at(count == 1 ? 0 : 1);
}

Legend::Entry Marks::entry() const {
  return {fmt::format("{} {}", fmt::group_digits(count), name()), palette::of_mark(kind)};
}

}  // namespace meshgauge
