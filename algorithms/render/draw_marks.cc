#include "algorithms/render/draw_marks.h"

#include <map>
#include <ranges>

#include "algorithms/render/palette.h"

namespace meshgauge {
namespace {

void add_edge(Vec3 from, Vec3 to, double radius, const GBuffer& grid, CoverageMask& mask) {
  const double dash = 2.5 + 1.5 * radius;
  const int pieces = 1 + 2 * static_cast<int>(length({to.x - from.x, to.y - from.y, 0}) / (2 * dash));
  for (int piece = 0; piece < pieces; ++piece) {
    const auto at = [&](double share) { return from + (to - from) * ((piece + share) / pieces); };
    const bool hidden = is_hidden(at(0.5), grid);
    if (hidden && piece % 2 == 1) continue;
    mask.add_line({at(0).x, at(0).y}, {at(1).x, at(1).y}, hidden ? 0.65 * radius : radius, hidden ? 0.6 : 1);
  }
}

// The middles of the groups of marks that are small, and far from all others of their kind.
std::vector<Vec3> lone_places(const Marks& marks, const Camera& camera, double reach) {
  using Cell = std::pair<int, int>;
  std::map<Cell, Box> boxes;
  for (const Facet& place : marks.places) {
    const Facet seen = camera.project(place);
    for (const Vec3 corner : {seen.a, seen.b, seen.c})
      boxes[{static_cast<int>(corner.x / reach), static_cast<int>(corner.y / reach)}].merge(seen.bounds());
  }
  std::vector<Vec3> lone;
  for (const auto& [cell, own] : boxes) {
    Box group = own;
    bool is_first = true;
    for (int around = 0; around < 9; ++around) {
      const auto other = boxes.find({cell.first + around % 3 - 1, cell.second + around / 3 - 1});
      if (other == boxes.end()) continue;
      group.merge(other->second);
      is_first = is_first && other->first >= cell;
    }
    if (is_first && greater(group.size().x, group.size().y) < 0.6 * reach) lone.push_back(group.center());
  }
  return lone;
}

}  // namespace

bool is_hidden(Vec3 place, const GBuffer& grid) {
  constexpr double kSlack = 1.5;
  for (int around = 0; around < 9; ++around) {
    if (grid.at(static_cast<int>(place.x) + around % 3 - 1, static_cast<int>(place.y) + around / 3 - 1)
            .height < place.z + kSlack)
      return false;
  }
  return true;
}

void draw_ring(Vec3 place, double size, Rgb colour, bool is_dashed, CoverageMask& mask) {
  mask.add_ring({place.x, place.y}, 1.5 * size, 0.45 * size);
  mask.paint(palette::background());
  mask.add_ring({place.x, place.y}, 1.5 * size, 0.22 * size);
  mask.paint(colour);
  if (!is_dashed) return;
  for (const auto& [x, y] : {Vec2{1, 0}, Vec2{0.7, 0.7}, Vec2{0, 1}, Vec2{-0.7, 0.7}}) {
    for (const double reach : {-1.5 * size, 1.5 * size}) {
      const Vec2 gap{place.x + x * reach, place.y + y * reach};
      mask.add_line(gap, gap, 0.32 * size);
    }
  }
  mask.paint(palette::background());
}

void draw_marks(std::span<const Marks> marks, const Camera& camera, const GBuffer& grid, double size,
                CoverageMask& mask) {
  // Far more than fills the picture. Without it, long slivers could take minutes.
  const double max_length = 4.0 * camera.width * camera.height;
  constexpr size_t kMaxRings = 40;
  for (const Marks& own : std::views::reverse(marks)) {
    const double radius = size * (own.kind == MarkKind::kIntersecting ? 0.08 : 0.15);
    double drawn_length = 0;
    for (size_t index = 0; index < own.places.size(); ++index) {
      const auto [a, b, c] = camera.project(own.places[index]);
      const double own_length = length(b - a) + length(c - b);
      const double allowed =
          max_length * (0.5 + 0.5 * static_cast<double>(index) / static_cast<double>(own.places.size()));
      if (drawn_length + own_length > allowed) continue;
      drawn_length += own_length;
      add_edge(a, b, own_length == 0 ? 2.2 * radius : radius, grid, mask);
      if (b == c) continue;
      add_edge(b, c, radius, grid, mask);
      add_edge(c, a, radius, grid, mask);
    }
    mask.paint(palette::of_mark(own.kind));
  }
  for (const Marks& own : std::views::reverse(marks)) {
    const std::vector<Vec3> lone = lone_places(own, camera, 3 * size);
    if (lone.size() > kMaxRings) continue;
    for (const Vec3 place : lone) draw_ring(place, size, palette::of_mark(own.kind), false, mask);
  }
}

}  // namespace meshgauge
