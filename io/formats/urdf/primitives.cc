#include "io/formats/urdf/primitives.h"

#include "io/readers.h"
#include "io/scene/scene.h"

namespace meshgauge::urdf {
namespace {

// A multiple of four, so that the bounds are exact. A cylinder loses 0.07% of its volume, and a sphere 0.18%.
constexpr uint32_t kSegments = 96;

Vec3 on_circle(uint32_t step) { return scene::rotation_about({0, 0, 1}, 360.0 * step / kSegments).x; }

// The profile's radii and heights run from a point on the axis up to another.
scene::Geometry revolved(const std::vector<Vec2>& profile) {
  scene::Geometry geometry;
  HostMesh& mesh = geometry.mesh;
  const auto rings = static_cast<uint32_t>(profile.size() - 2);
  for (uint32_t ring = 1; ring <= rings; ++ring) {
    for (uint32_t step = 0; step < kSegments; ++step)
      mesh.positions.push_back(on_circle(step) * profile[ring].x + Vec3{0, 0, profile[ring].y});
  }
  const uint32_t bottom = rings * kSegments;
  mesh.positions.push_back({0, 0, profile.front().y});
  mesh.positions.push_back({0, 0, profile.back().y});
  const auto at = [](uint32_t ring, uint32_t step) { return ring * kSegments + step % kSegments; };
  for (uint32_t step = 0; step < kSegments; ++step) {
    add_face(mesh, std::array{bottom, at(0, step + 1), at(0, step)});
    for (uint32_t ring = 0; ring + 1 < rings; ++ring) {
      add_face(mesh,
               std::array{at(ring, step), at(ring, step + 1), at(ring + 1, step + 1), at(ring + 1, step)});
    }
    add_face(mesh, std::array{bottom + 1, at(rings - 1, step), at(rings - 1, step + 1)});
  }
  geometry.finish();
  return geometry;
}

}  // namespace

scene::Geometry unit_box() {
  using Quad = std::array<uint32_t, 4>;
  scene::Geometry geometry;
  for (int corner = 0; corner < 8; ++corner)
    geometry.mesh.positions.push_back({(corner & 1) - 0.5, (corner >> 1 & 1) - 0.5, (corner >> 2) - 0.5});
  for (const Quad& side :
       {Quad{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}})
    add_face(geometry.mesh, side);
  geometry.finish();
  return geometry;
}

scene::Geometry unit_cylinder() { return revolved({{0, -0.5}, {1, -0.5}, {1, 0.5}, {0, 0.5}}); }

scene::Geometry capsule(double length) {
  std::vector<Vec2> profile;
  for (uint32_t step = 0; step <= kSegments / 4; ++step)
    profile.push_back({on_circle(step).y, -on_circle(step).x - length / 2});
  for (uint32_t step = length > 0 ? 0 : 1; step <= kSegments / 4; ++step)
    profile.push_back({on_circle(step).x, on_circle(step).y + length / 2});
  return revolved(profile);
}

}  // namespace meshgauge::urdf
