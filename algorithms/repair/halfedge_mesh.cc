#include "algorithms/repair/halfedge_mesh.h"

#include "core/geometry/floats.h"
#include "core/limits.h"

namespace meshgauge {
namespace {

void set_side(Triangle& triangle, uint32_t side, uint32_t value) {
  *std::array{&triangle.a, &triangle.b, &triangle.c}.at(side) = value;
}

}  // namespace

Vec3 HalfedgeMesh::rounded(Vec3 position) const {
  return keeps_to_floats ? rounded_to_floats(position) : position;
}

uint32_t HalfedgeMesh::add_vertex(Vec3 position) {
  check_limit(positions.size() + 1, limits::kVertices, "vertices, with those that repair it,");
  positions.push_back(rounded(position));
  return static_cast<uint32_t>(positions.size() - 1);
}

void HalfedgeMesh::set_vertex(uint32_t corner, uint32_t vertex) {
  set_side(triangles[corner / 3], corner % 3, vertex);
}

uint32_t HalfedgeMesh::add_triangle(Triangle triangle, const FaceProvenance& provenance) {
  check_limit(triangles.size() + 1, limits::kTriangles, "triangles, with those that repair it,");
  triangles.push_back(triangle);
  provenances.push_back(provenance);
  twins.resize(corner_count(), kNone);
  return static_cast<uint32_t>(triangles.size() - 1);
}

void HalfedgeMesh::join(uint32_t one, uint32_t other) {
  if (one != kNone) twins[one] = other;
  if (other != kNone) twins[other] = one;
}

uint32_t HalfedgeMesh::split(uint32_t corner, uint32_t vertex) {
  const uint32_t next = next_corner(corner);
  const double share =
      dot(positions[vertex] - positions[from(corner)], along(corner)) / squared_length(along(corner));
  const auto blend = static_cast<uint32_t>(first_blend + blends.size());
  check_limit(uint64_t{first_blend} + blends.size(), kNone - 1, "corners, with those that repair it,");
  blends.push_back({source_of(corner), source_of(next), share > 0 ? lesser(share, 1.0) : 0});

  FaceProvenance provenance = provenances[corner / 3];
  provenance.corners = {blend, source_of(next), source_of(previous_corner(corner))};
  const uint32_t rest = 3 * add_triangle({vertex, to(corner), apex(corner)}, provenance);
  set_vertex(next, vertex);
  set_side(provenances[corner / 3].corners, next % 3, blend);
  join(rest + 1, twins[next]);
  join(rest + 2, next);
  return rest;
}

void HalfedgeMesh::drop(size_t triangle) {
  for (uint32_t side = 0; side < 3; ++side) {
    const uint32_t corner = corner_of(triangle, side);
    const uint32_t twin = std::exchange(twins[corner], kNone);
    if (twin != kNone && twins[twin] == corner) twins[twin] = kNone;
  }
  triangles[triangle].b = triangles[triangle].c = triangles[triangle].a;
}

void HalfedgeMesh::reverse_winding(size_t triangle) {
  std::swap(triangles[triangle].b, triangles[triangle].c);
  FaceProvenance& provenance = provenances[triangle];
  std::swap(provenance.corners.b, provenance.corners.c);
  provenance.is_reversed = !provenance.is_reversed;
}

void HalfedgeMesh::compact() {
  size_t kept = 0;
  for (size_t triangle = 0; triangle < triangles.size(); ++triangle) {
    if (is_dropped(triangle)) continue;
    provenances[kept] = provenances[triangle];
    triangles[kept++] = triangles[triangle];
  }
  triangles.resize(kept);
  provenances.resize(kept);
  twins.assign(corner_count(), kNone);
}

double degrees_about(const Axes& axes, Vec3 direction) {
  const Vec3 seen = axes(direction);
  if (seen.y == 0) return seen.x < 0 ? 180 : 0;
  return copysign(atan2_degrees(fabs(seen.y), seen.x), seen.y);
}

}  // namespace meshgauge
