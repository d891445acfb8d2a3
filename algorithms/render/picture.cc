#include "algorithms/render/picture.h"

#include <fmt/format.h>

#include "algorithms/render/palette.h"

namespace meshgauge {

Picture side_by_side(const Picture& left, const Picture& right) {
  MG_ASSERT(left.height == right.height);
  Picture both{left.width + right.width, left.height};
  for (size_t row = 0; row < both.height; ++row) {
    for (const Picture* half : {&left, &right})
      both.pixels.append(std::span(half->pixels).subspan(row * half->width, half->width));
  }
  return both;
}

Legend::Entry Marks::entry() const {
  static constexpr auto kNames = std::to_array<std::array<std::string_view, 2>>({
      {"non-manifold edge", "non-manifold edges"},
      {"misoriented edge", "misoriented edges"},
      {"non-manifold vertex", "non-manifold vertices"},
      {"repeated or flat triangle", "repeated or flat triangles"},
      {"open edge", "open edges"},
      {"intersecting triangle", "intersecting triangles"},
  });
  return {fmt::format("{} {}", fmt::group_digits(count),
                      kNames.at(static_cast<size_t>(kind)).at(count == 1 ? 0 : 1)),
          palette::of_mark(kind)};
}

}  // namespace meshgauge
