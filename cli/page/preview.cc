#include "cli/page/preview.h"

#include <ranges>

#include "algorithms/simplify/attributes.h"
#include "app/backends/tasks/simplify.h"

namespace meshgauge::cli {
namespace {

// The `count` numbers below `size` that have the least keys, in order.
template <class KeyOf>
std::vector<uint32_t> least_by(size_t size, size_t count, const KeyOf& key_of) {
  std::vector<uint32_t> least(lesser(size, count));
  std::ranges::partial_sort_copy(std::views::iota(0U, static_cast<uint32_t>(size)), least, {}, key_of,
                                 key_of);
  std::ranges::sort(least);
  return least;
}

}  // namespace

std::optional<HostMesh> preview_of(SurfaceHandle& surface, const HostMesh& whole,
                                   std::span<const Vec3> places, size_t most, Timeline& timeline) {
  if ((whole.triangles.empty() ? whole.positions.size() : whole.triangles.size()) <= most &&
      whole.positions.size() <= 3 * most)
    return std::nullopt;
  if (!std::ranges::any_of(whole.triangles,
                           [&](Triangle own) { return facet_of(view_of(whole), own).has_area(); })) {
    HostMesh cloud;
    for (size_t point = 0; point < most; ++point)
      cloud.positions.push_back(whole.positions[point * whole.positions.size() / most]);
    return cloud;
  }
  SimplifyProblem problem{.goal = {.triangles = most},
                          .is_preview = true,
                          .is_locked = std::vector<uint8_t>(whole.positions.size())};
  add_attributes(whole, problem);
  for (const Vec3 place : places) {
    const auto distance_of = [&](uint32_t vertex) { return squared_length(whole.positions[vertex] - place); };
    for (const uint32_t vertex :
         least_by(whole.positions.size(), 1 + most / 10 / greater<size_t>(places.size(), 4), distance_of))
      problem.is_locked[vertex] = 1;
  }
  HostBuffer<KeptFace> faces = surface.run(SimplifyTask{problem}, timeline).faces;
  if (faces.size() <= most) return simplified_mesh(whole, faces);

  // Thousands of separate leaves can't be simplified, so the smallest are left out.
  std::vector<double> keys;
  for (const KeptFace& face : faces) {
    const PackedView mesh = view_of(whole);
    const Triangle own{mesh.vertex_at(face.corners.a), mesh.vertex_at(face.corners.b),
                       mesh.vertex_at(face.corners.c)};
    keys.push_back(problem.is_locked[own.a] != 0 ? -kInfinity : -facet_of(mesh, own).area());
  }
  std::vector<KeptFace> largest;
  for (const uint32_t face : least_by(faces.size(), most, [&](uint32_t own) { return keys[own]; }))
    largest.push_back(faces[face]);
  return simplified_mesh(whole, largest);
}

}  // namespace meshgauge::cli
