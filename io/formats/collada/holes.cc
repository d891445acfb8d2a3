#include "io/formats/collada/holes.h"

#include "mesh/polygon.h"

namespace meshgauge::collada {

using scene::Corner;

std::vector<Corner> polygon_with_holes(const std::vector<Corner>& outline,
                                       std::span<const std::vector<Corner>> holes,
                                       std::span<const Vec3> positions, Line line) {
  std::vector<Corner> corners;
  std::vector<Vec3> points;
  const auto numbered = [&](const std::vector<Corner>& own) {
    Loop loop;
    for (const Corner& corner : own) {
      loop.push_back(static_cast<uint32_t>(corners.size()));
      corners.push_back(corner);
      points.push_back(positions[corner.position]);
    }
    return loop;
  };
  Loop outer = numbered(outline);
  std::vector<Loop> inner;
  for (const std::vector<Corner>& hole : holes) inner.push_back(numbered(hole));
  const std::optional<Loop> joined = bridge_holes(std::move(outer), std::move(inner), points, line);
  if (!joined) throw Error(ErrorCode::kCorrupt, "a hole of a polygon doesn't lie within its outline", line);
  std::vector<Corner> polygon;
  for (const uint32_t number : *joined) polygon.push_back(corners[number]);
  return polygon;
}

}  // namespace meshgauge::collada
