#include "io/scene/deformation.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "io/bytes/compression.h"
#include "io/scene/scene.h"

namespace meshgauge::scene {
namespace {

// Vertices that share a normal may now move apart, so each gets a copy. Returns each normal's vertex, or
// kNone for one that no corner has.
std::vector<uint32_t> separate_normals(HostMesh& mesh) {
  std::vector<uint32_t> owners(mesh.normals.values.size(), kNone);
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> copies;
  const auto own_normal = [&](uint32_t normal, uint32_t vertex) {
    if (normal == kNone) return kNone;
    if (owners[normal] == kNone) owners[normal] = vertex;
    if (owners[normal] == vertex) return normal;
    const auto [entry, is_new] = copies.try_emplace({normal, vertex}, static_cast<uint32_t>(owners.size()));
    if (is_new) {
      const Vec3 copy = mesh.normals.values[normal];
      mesh.normals.values.push_back(copy);
      owners.push_back(vertex);
    }
    return entry->second;
  };
  for (size_t triangle = 0; triangle < mesh.normals.indices.size(); ++triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    Triangle& normals = mesh.normals.indices[triangle];
    normals = {own_normal(normals.a, a), own_normal(normals.b, b), own_normal(normals.c, c)};
  }
  return owners;
}

// For each normal, the one that stands for all that are equal to it at its vertex. Those must stay equal, or
// a smooth surface would get creases.
std::vector<uint32_t> smoothing_groups(const HostMesh& mesh, std::span<const uint32_t> owners) {
  const auto key = [&](uint32_t normal) {
    // Adding zero takes the sign off -0. Bits have an order even if they are no number.
    return std::pair(owners[normal],
                     std::bit_cast<std::array<uint64_t, 3>>(mesh.normals.values[normal] + Vec3{}));
  };
  std::vector<uint32_t> order(owners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, key);
  std::vector<uint32_t> groups(owners.size());
  for (size_t at = 0; at < order.size(); ++at) {
    const bool continues = at > 0 && key(order[at]) == key(order[at - 1]);
    groups[order[at]] = continues ? groups[order[at - 1]] : order[at];
  }
  return groups;
}

// The sum of the faces' normals in each group, weighted by area.
std::vector<Vec3> surface_normals(const HostMesh& mesh, std::span<const uint32_t> groups) {
  std::vector<Vec3> sums(groups.size());
  for (size_t triangle = 0; triangle < mesh.normals.indices.size(); ++triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];
    const Vec3 across = cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
    const Triangle normals = mesh.normals.indices[triangle];
    for (const uint32_t normal : {normals.a, normals.b, normals.c}) {
      if (normal != kNone) sums[groups[normal]] += across;
    }
  }
  return sums;
}

// By the least rotation that takes one direction to the other.
Vec3 turned(Vec3 normal, Vec3 from, Vec3 to) {
  if (from == to || is_zero(from) || is_zero(to)) return normal;
  constexpr double kNearlyOpposite = 1e-12;
  const Vec3 axis = cross(normalized(from), normalized(to));
  const double cosine = dot(normalized(from), normalized(to));
  if (1 + cosine < kNearlyOpposite) return normal * -1;
  return normal * cosine + cross(axis, normal) + axis * (dot(axis, normal) / (1 + cosine));
}

}  // namespace

std::vector<Transform> blend_linearly(size_t vertices, std::span<const Influence> influences,
                                      std::span<const Transform> joints, const Transform& otherwise) {
  std::vector<double> sums(vertices);
  for (const Influence& influence : influences) sums[influence.vertex] += influence.weight;
  std::vector<Transform> blends;
  blends.reserve(vertices);
  for (const double sum : sums) {
    if (!is_finite(sum)) throw Error(ErrorCode::kBadNumber, "a skin has a weight that is NaN or infinite");
    blends.push_back(sum > 0 ? kZeroTransform : otherwise);
  }
  for (const auto [vertex, joint, weight] : influences) {
    if (sums[vertex] > 0) add_share(blends[vertex], joints[joint], weight / sums[vertex]);
  }
  return blends;
}

Transform apply_skin(HostMesh& mesh, std::span<const Transform> by_vertex) {
  const auto mirrored = static_cast<size_t>(std::ranges::count_if(by_vertex, &Transform::mirrors));
  const Transform mirror = scaling({2 * mirrored > by_vertex.size() ? -1.0 : 1.0, 1, 1});
  const std::vector<uint32_t> owners = separate_normals(mesh);
  for (size_t normal = 0; normal < owners.size(); ++normal) {
    if (owners[normal] == kNone) continue;
    mesh.normals.values[normal] =
        mirror.direction(by_vertex[owners[normal]].normal(mesh.normals.values[normal]));
  }
  for (size_t vertex = 0; vertex < by_vertex.size(); ++vertex) {
    mesh.positions[vertex] = mirror.direction(by_vertex[vertex].point(mesh.positions[vertex]));
  }
  return mirror;
}

void apply_morph(HostMesh& mesh, std::span<const Vec3> offsets) {
  if (std::ranges::all_of(offsets, [](Vec3 offset) { return offset == Vec3{}; })) return;
  const std::vector<uint32_t> groups = smoothing_groups(mesh, separate_normals(mesh));
  const std::vector<Vec3> before = surface_normals(mesh, groups);
  for (size_t vertex = 0; vertex < offsets.size(); ++vertex) mesh.positions[vertex] += offsets[vertex];
  const std::vector<Vec3> after = surface_normals(mesh, groups);
  for (size_t normal = 0; normal < groups.size(); ++normal) {
    mesh.normals.values[normal] =
        turned(mesh.normals.values[normal], before[groups[normal]], after[groups[normal]]);
  }
}

void DeformationBudget::spend(uint64_t bytes) {
  check_expansion(file_bytes_, spent_ += bytes, "with its skins and morph targets, the file");
}

}  // namespace meshgauge::scene
