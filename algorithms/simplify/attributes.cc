#include "algorithms/simplify/attributes.h"

#include "core/geometry/random.h"
#include "mesh/submesh.h"

namespace meshgauge {
namespace {

template <class AnyChannel>
auto value_at(const AnyChannel& channel, size_t corner) {
  const uint32_t index = channel.indices[corner / 3][corner % 3];
  return index == kNone ? typename AnyChannel::Value() : channel.values[index];
}

// A sum of one random vector for each joint changes about as much as the weights do.
Vec3 as_vector(const SkinWeights& skin) {
  Vec3 sum{};
  for (size_t slot = 0; slot < SkinWeights::kJoints; ++slot) {
    const auto along = [&](uint64_t axis) { return 2 * random_fraction(skin.joints.at(slot), axis) - 1; };
    sum += Vec3{along(0), along(1), along(2)} * skin.weights.at(slot);
  }
  return sum;
}
Vec3 as_vector(Vec2 uv) { return {uv.x, uv.y, 0}; }
Vec3 as_vector(Vec3 normal) { return normalized(normal); }
Vec3 as_vector(const Rgba& colour) {
  return Vec3{colour.red, colour.green, colour.blue} + Vec3{0.6, -0.8, 0.2} * colour.alpha;
}

template <class AnyChannel>
void add_channel(const AnyChannel& channel, AttributeLayer::Kind kind, SimplifyProblem& problem) {
  if (channel.empty() || channel.indices.empty()) return;
  AttributeLayer& layer = problem.layers.emplace_back(kind);
  layer.values.resize(3 * channel.indices.size());
  const bool makes_seams = kind != AttributeLayer::Kind::kNormal;
  if (makes_seams) problem.wedges.resize(layer.values.size());
  for (size_t corner = 0; corner < layer.values.size(); ++corner) {
    Vec3 value = as_vector(value_at(channel, corner));
    if (!(manhattan_length(value) < 1e30)) value = {};
    layer.values[corner] = {static_cast<float>(value.x), static_cast<float>(value.y),
                            static_cast<float>(value.z)};
    if (makes_seams) {
      problem.wedges[corner] =
          static_cast<uint32_t>(mix(problem.wedges[corner] + quick_hash_position(value)));
    }
  }
}

void add_borders(size_t first_triangle, size_t end_triangle, uint64_t key, SimplifyProblem& problem) {
  for (size_t corner = 3 * first_triangle; corner < 3 * end_triangle; ++corner)
    problem.wedges[corner] = static_cast<uint32_t>(mix(uint64_t{problem.wedges[corner]} << 32 ^ key));
}

}  // namespace

void add_attributes(const HostMesh& mesh, SimplifyProblem& problem) {
  using enum AttributeLayer::Kind;
  add_channel(mesh.normals, kNormal, problem);  // The simplifier looks for them in the first layer.
  add_channel(mesh.texcoords, kUvs, problem);
  add_channel(mesh.more_texcoords[0], kUvs, problem);
  add_channel(mesh.colours, kColour, problem);
  add_channel(mesh.skin, kColour, problem);

  const size_t triangles = mesh.triangles.size();
  for (const Labels* labels : {&mesh.info.objects, &mesh.info.groups, &mesh.info.materials}) {
    const std::vector<Labels::Run>& runs = labels->runs();
    if (runs.size() < 2) continue;
    problem.wedges.resize(3 * triangles);
    for (size_t run = 0; run < runs.size(); ++run) {
      add_borders(runs[run].first_triangle, run + 1 < runs.size() ? runs[run + 1].first_triangle : triangles,
                  runs[run].name, problem);
    }
  }
  // Beside the colours of vertices, those of faces are only their means.
  if (mesh.face_colours.empty() || !mesh.colours.empty()) return;
  problem.wedges.resize(3 * triangles);
  const std::vector<Rgba> colours =
      spread_over_triangles<Rgba>(mesh.face_colours.values, triangles, mesh.continues_face);
  for (size_t triangle = 0; triangle < triangles; ++triangle)
    add_borders(triangle, triangle + 1, bits_as<uint32_t>(colours[triangle].levels()), problem);
}

HostMesh simplified_mesh(const HostMesh& original, std::span<const KeptFace> faces) {
  std::vector<uint32_t> triangles;
  SubmeshMaker::Corners corners;
  for (const KeptFace& face : faces) {
    triangles.push_back(face.triangle);
    corners.of_most.push_back(face.corners);
    corners.of_normals.push_back(face.normal_corners);
  }
  HostMesh mesh = SubmeshMaker(original).make(triangles, corners);
  if (!original.info.instances.empty()) mesh.info.unread.insert(kLostInstances);
  return mesh;
}

}  // namespace meshgauge
