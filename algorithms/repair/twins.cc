#include "algorithms/repair/twins.h"

#include <algorithm>

#include "algorithms/repair/shells.h"
#include "mesh/surface/edges.h"

namespace meshgauge {
namespace {

// One of the triangles around an edge.
struct RadialFace {
  uint32_t corner;
  uint32_t patch;
  double degrees;
  bool opens;  // The solid lies at the angles after it.
};

std::vector<RadialFace> faces_around(const HalfedgeMesh& mesh, std::span<const uint32_t> corners,
                                     const ShellList& patches) {
  // Faces that lie on each other thus become twins, and the bodies behind them one.
  constexpr double kFlushDegrees = 0.005;
  const uint32_t start = mesh.from(corners[0]);
  const Axes axes = Axes::with_z(normalized(mesh.along(corners[0])));
  std::vector<RadialFace> faces;
  for (const uint32_t corner : corners) {
    const bool opens = mesh.from(corner) != start;
    const double degrees = degrees_about(axes, mesh.positions[mesh.apex(corner)] - mesh.positions[start]);
    faces.push_back({corner, patches.numbers[corner / 3],
                     std::remainder(degrees + (opens ? -kFlushDegrees : kFlushDegrees), 360), opens});
  }
  return faces;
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

// A patch that closes by itself stays as it is. Of the rest, the smallest are left over: those are the fins
// and the inner walls.
void join_faces_around_edge(HalfedgeMesh& mesh, std::vector<RadialFace> faces, const ShellList& patches) {
  std::ranges::stable_sort(faces, {},
                           [](const RadialFace& face) { return std::pair(face.patch, face.degrees); });
  for (auto first = faces.begin(), end = first; first != faces.end(); first = end) {
    end =
        std::find_if(first, faces.end(), [&](const RadialFace& face) { return face.patch != first->patch; });
    join_across_the_solid(mesh, {first, end});
  }
  std::erase_if(faces, [&](const RadialFace& face) { return mesh.twins[face.corner] != kNone; });

  std::ranges::stable_sort(faces, std::greater(),
                           [&](const RadialFace& face) { return patches.shells[face.patch].area; });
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

}  // namespace

void for_each_edge(const HalfedgeMesh& mesh, cpu::Executor& executor,
                   const std::function<void(std::span<const uint32_t>)>& visit) {
  const int bits = bits_for(mesh.positions.size());
  HostBuffer<uint64_t> keys;
  HostBuffer<uint32_t> corners;
  for (uint32_t corner = 0; corner < mesh.corner_count(); ++corner) {
    if (mesh.is_dropped(corner / 3)) continue;
    keys.push_back(HalfEdgeList::key_of(mesh.from(corner), mesh.to(corner), bits) >> 1);
    corners.push_back(corner);
  }
  executor.sort(keys, corners, 2 * bits);
  for (size_t first = 0, end = 0; first < keys.size(); first = end) {
    end = end_of_run(keys.data(), first, keys.size(), keys[first]);
    visit(std::span(corners).subspan(first, end - first));
  }
}

std::vector<uint32_t> find_twins(HalfedgeMesh& mesh, cpu::Executor& executor, bool cuts_misoriented) {
  std::vector<std::vector<uint32_t>> crowded;
  for_each_edge(mesh, executor, [&](std::span<const uint32_t> corners) {
    if (corners.size() == 2 && (!cuts_misoriented || mesh.from(corners[0]) != mesh.from(corners[1]))) {
      mesh.join(corners[0], corners[1]);
    } else if (corners.size() > 1) {
      crowded.emplace_back(corners.begin(), corners.end());
    }
  });
  if (crowded.empty()) return {};
  const ShellList patches = list_shells(mesh);
  std::vector<uint32_t> left_over;
  for (const std::vector<uint32_t>& corners : crowded) {
    join_faces_around_edge(mesh, faces_around(mesh, corners, patches), patches);
    for (const uint32_t corner : corners) {
      if (mesh.twins[corner] == kNone) left_over.push_back(corner / 3);
    }
  }
  return left_over;
}

}  // namespace meshgauge
