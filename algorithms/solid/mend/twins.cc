#include "algorithms/solid/mend/twins.h"

#include <algorithm>

namespace meshgauge {
namespace {

void measure_angles(const HalfedgeMesh& mesh, std::span<RadialFace> faces) {
  // Faces that lie on each other thus become twins, and the bodies behind them one.
  constexpr double kFlushDegrees = 0.005;
  const uint32_t start = mesh.from(faces[0].corner);
  const Axes axes = Axes::with_z(normalized(mesh.along(faces[0].corner)));
  for (RadialFace& face : faces) {
    face.opens = mesh.from(face.corner) != start;
    const double degrees =
        degrees_about(axes, mesh.positions[mesh.apex(face.corner)] - mesh.positions[start]);
    face.degrees = std::remainder(degrees + (face.opens ? -kFlushDegrees : kFlushDegrees), 360);
  }
}

// Pairs the faces as brackets are matched, but around a circle, so that no two pairs cross. They must be
// sorted by their angle about the edge.
void join_across_the_solid(HalfedgeMesh& mesh, std::span<const RadialFace> faces) {
  std::vector<uint32_t> open;
  for (size_t step = 0; step < 2 * faces.size(); ++step) {
    const RadialFace& face = faces[step % faces.size()];
    if (face.opens && step < faces.size()) open.push_back(face.corner);
    if (face.opens || open.empty() || mesh.twins[face.corner] != kNone) continue;
    mesh.join(open.back(), face.corner);
    open.pop_back();
  }
}

}  // namespace

void join_within_groups(HalfedgeMesh& mesh, std::vector<RadialFace>& faces) {
  measure_angles(mesh, faces);
  std::ranges::sort(faces, {},
                    [](const RadialFace& face) { return std::tuple(face.group, face.degrees, face.corner); });
  for (auto first = faces.begin(), end = first; first != faces.end(); first = end) {
    end =
        std::find_if(first, faces.end(), [&](const RadialFace& face) { return face.group != first->group; });
    join_across_the_solid(mesh, {first, end});
  }
}

void join_across_groups(HalfedgeMesh& mesh, std::vector<RadialFace>& faces) {
  std::erase_if(faces, [&](const RadialFace& face) { return mesh.twins[face.corner] != kNone; });
  std::ranges::stable_sort(faces, std::greater(), &RadialFace::group_area);
  const auto opening = static_cast<size_t>(std::ranges::count(faces, true, &RadialFace::opens));
  const size_t pairs = lesser(opening, faces.size() - opening);
  std::vector<RadialFace> largest;
  std::array<size_t, 2> taken{};
  for (const RadialFace& face : faces) {
    if (taken.at(face.opens ? 1 : 0)++ < pairs) largest.push_back(face);
  }
  std::ranges::stable_sort(largest, {}, &RadialFace::degrees);
  join_across_the_solid(mesh, largest);
}

}  // namespace meshgauge
