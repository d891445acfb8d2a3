#include "mesh/halfedge_mesh.h"

#include <algorithm>

#include "core/geometry/floats.h"
#include "core/limits.h"

namespace meshgauge {
namespace {

void set_side(Triangle& triangle, uint32_t side, uint32_t value) {
  *std::array{&triangle.a, &triangle.b, &triangle.c}.at(side) = value;
}

// Sorted. kNone stands for the outside, which is a neighbour of every vertex on the boundary.
std::vector<uint32_t> link_of(const HalfedgeMesh& mesh, uint32_t corner) {
  const std::vector<uint32_t> fan = mesh.fan_of(corner);
  std::vector<uint32_t> link;
  link.reserve(fan.size() + 2);
  for (const uint32_t leaving : fan) link.push_back(mesh.to(leaving));
  if (mesh.twins[fan[0]] == kNone) link.insert(link.end(), {mesh.apex(fan.back()), kNone});
  std::ranges::sort(link);
  return link;
}

bool meets_link_condition(const HalfedgeMesh& mesh, uint32_t corner) {
  const std::vector<uint32_t> of_start = link_of(mesh, corner);
  const std::vector<uint32_t> of_end = link_of(mesh, next_corner(corner));
  std::vector<uint32_t> shared;
  std::ranges::set_intersection(of_start, of_end, std::back_inserter(shared));
  const bool is_tetrahedron_or_triangle = of_start.size() <= 3 && of_end.size() <= 3;
  return shared.size() == 2 && !is_tetrahedron_or_triangle;
}

}  // namespace

HalfedgeMesh HalfedgeMesh::take_from(HostMesh& mesh) {
  HalfedgeMesh edited{std::move(mesh.positions), std::move(mesh.triangles)};
  edited.first_blend = edited.corner_count();
  edited.twins.assign(edited.corner_count(), kNone);
  edited.provenances.reserve(edited.triangles.size());
  for (uint32_t index = 0; index < edited.triangles.size(); ++index)
    edited.provenances.push_back({index, {3 * index, 3 * index + 1, 3 * index + 2}});
  return edited;
}

Vec3 HalfedgeMesh::rounded(Vec3 position) const {
  return keeps_to_floats ? rounded_to_floats(position) : position;
}

uint32_t HalfedgeMesh::add_vertex(Vec3 position) {
  check_limit(positions.size() + 1, limits::kVertices, "vertices, with those that were added,");
  positions.push_back(rounded(position));
  return static_cast<uint32_t>(positions.size() - 1);
}

uint32_t HalfedgeMesh::add_blend(const Blend& blend) {
  check_limit(uint64_t{first_blend} + blends.size(), kNone - 1, "corners, with those that were added,");
  blends.push_back(blend);
  return static_cast<uint32_t>(first_blend + blends.size() - 1);
}

void HalfedgeMesh::set_vertex(uint32_t corner, uint32_t vertex) {
  set_side(triangles[corner / 3], corner % 3, vertex);
}

uint32_t HalfedgeMesh::add_triangle(Triangle triangle, const FaceProvenance& provenance) {
  check_limit(triangles.size() + 1, limits::kTriangles, "triangles, with those that were added,");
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
  const uint32_t blend = add_blend({source_of(corner), source_of(next), share > 0 ? lesser(share, 1.0) : 0});

  FaceProvenance provenance = provenances[corner / 3];
  provenance.corners = {blend, source_of(next), source_of(previous_corner(corner))};
  const uint32_t rest = 3 * add_triangle({vertex, to(corner), apex(corner)}, provenance);
  set_vertex(next, vertex);
  set_side(provenances[corner / 3].corners, next % 3, blend);
  join(rest + 1, twins[next]);
  join(rest + 2, next);
  return rest;
}

uint32_t HalfedgeMesh::split_edge(uint32_t corner, uint32_t vertex) {
  const uint32_t twin = twins[corner];
  const uint32_t rest = split(corner, vertex);
  if (twin != kNone) {
    join(corner, split(twin, vertex));
    join(twin, rest);
  }
  return rest;
}

std::vector<uint32_t> HalfedgeMesh::fan_of(uint32_t corner) const {
  std::vector<uint32_t> fan;
  for_each_in_fan(corner, [&](uint32_t each) { fan.push_back(each); });
  return fan;
}

bool HalfedgeMesh::can_flip(uint32_t corner) const {
  const uint32_t twin = twins[corner];
  return twin != kNone && apex(corner) != apex(twin) &&
         !std::ranges::binary_search(link_of(*this, previous_corner(corner)), apex(twin));
}

void HalfedgeMesh::flip(uint32_t corner) {
  const uint32_t twin = twins[corner];
  // Each triangle keeps the edge before the flipped one, and takes over the other's edge after it.
  const uint32_t beyond_own = twins[next_corner(corner)];
  const uint32_t beyond_twin = twins[next_corner(twin)];
  for (const auto& [own, other] : {std::pair(corner, twin), std::pair(twin, corner)}) {
    set_vertex(next_corner(own), apex(other));
    set_side(provenances[own / 3].corners, next_corner(own) % 3, source_of(previous_corner(other)));
  }
  join(corner, beyond_twin);
  join(twin, beyond_own);
  join(next_corner(corner), next_corner(twin));
}

bool HalfedgeMesh::collapse(uint32_t corner) {
  if (!meets_link_condition(*this, corner)) return false;
  const uint32_t kept = to(corner);
  const uint32_t source = source_of(next_corner(corner));
  for (const uint32_t moved : fan_of(corner)) {
    set_vertex(moved, kept);
    set_side(provenances[moved / 3].corners, moved % 3, source);
  }
  for (const uint32_t side : {corner, twins[corner]}) {
    if (side == kNone) continue;
    join(twins[next_corner(side)], twins[previous_corner(side)]);
    drop(side / 3);
  }
  return true;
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
