#include "io/formats/gltf/geometry.h"

#include <fmt/format.h>

#include "io/formats/gltf/accessor.h"
#include "io/formats/gltf/materials.h"
#include "io/formats/gltf/pose.h"
#include "io/scalar.h"

namespace meshgauge::gltf {
namespace {

HostBuffer<Vec2> as_texcoords(const std::vector<double>& numbers, const TexcoordRange& range) {
  HostBuffer<Vec2> texcoords(numbers.size() / 2);
  for (size_t index = 0; index < texcoords.size(); ++index) {
    texcoords[index] = range(numbers[2 * index], numbers[2 * index + 1]);
  }
  return texcoords;
}

void read_further_uv_sets(Primitive& primitive, HostMesh& mesh) {
  for (size_t set = 1; set < kUvSets; ++set) {
    mesh.more_texcoords[set - 1] = {
        as_texcoords(primitive.attribute(fmt::format("TEXCOORD_{}", set), 2), {})};
  }
}

void read_skin_weights(Primitive& primitive, HostMesh& mesh) {
  const std::vector<double>& joints = primitive.attribute("JOINTS_0", SkinWeights::kJoints);
  const std::vector<double>& weights = primitive.attribute("WEIGHTS_0", SkinWeights::kJoints);
  if (joints.size() != weights.size()) return;
  mesh.skin.values.resize(joints.size() / SkinWeights::kJoints, {});
  for (size_t entry = 0; entry < joints.size(); ++entry) {
    SkinWeights& own = mesh.skin.values[entry / SkinWeights::kJoints];
    own.joints[entry % SkinWeights::kJoints] = static_cast<uint16_t>(as_index(joints[entry], UINT16_MAX));
    own.weights[entry % SkinWeights::kJoints] = static_cast<float>(weights[entry]);
  }
}

// A skinned mesh follows its joints. Its node's transform decides only the winding.
void apply_skin(scene::Geometry& geometry, std::span<const Transform> by_vertex,
                std::span<const Transform> placements) {
  if (placements.size() != 1) {
    throw Error(ErrorCode::kUnsupported, "instances of a skinned mesh are not supported");
  }
  HostMesh& mesh = geometry.mesh;
  for (size_t vertex = 0; vertex < by_vertex.size(); ++vertex) {
    mesh.positions[vertex] = by_vertex[vertex].point(mesh.positions[vertex]);
    if (!mesh.normals.empty())
      mesh.normals.values[vertex] = by_vertex[vertex].normal(mesh.normals.values[vertex]);
  }
  if (placements[0].mirrors()) {
    for (Triangle& triangle : mesh.triangles) std::swap(triangle.b, triangle.c);
  }
  geometry.is_in_world_space = true;
}

}  // namespace

const scene::Geometry* GeometryReader::of(const Json& description, const ShownMesh& shown) {
  Document& document = instances_.document();
  // Before the look-up, since its warning counts every node.
  const TexcoordRange range = texcoord_range(document, description, scene_.info.warnings);
  const bool may_deform = is_deformable(description);
  const bool is_shared = !may_deform || shown.joints.empty();
  const std::pair key(&description, may_deform ? &shown.weights : nullptr);
  if (const auto found = shared_.find(key); is_shared && found != shared_.end()) {
    return shown.placements.empty() ? nullptr : found->second;
  }
  const std::string material = instances_.material_name(description);
  Primitive& primitive =
      primitives_.try_emplace(&description, document, description, instances_.shares_vertices(description))
          .first->second;
  scene::Geometry geometry = posed(primitive, shown);
  if (shown.placements.empty()) return nullptr;
  HostMesh& mesh = geometry.mesh;
  mesh.texcoords.values = as_texcoords(primitive.attribute("TEXCOORD_0", 2), range);
  const bool maps_further_sets = std::ranges::any_of(scene_.info.material_named(material).maps,
                                                     [](const TextureMap& map) { return map.uv_set > 0; });
  if (options_.keep_all_channels || (options_.keep_colours && maps_further_sets))
    read_further_uv_sets(primitive, mesh);
  if (options_.keep_all_channels) {
    read_skin_weights(primitive, mesh);
    if (numbers_.empty()) {
      for (const Json* each : all_primitives(document)) numbers_.emplace(each, numbers_.size());
    }
    geometry.primitive = numbers_.at(&description);
  }
  mesh.info.materials.begin(material, 0);
  mesh.info.end_labels(mesh.triangles.size());
  if (!may_deform || !shown.is_shown_again) primitives_.erase(&description);
  const scene::Geometry* kept = &scene_.geometries.emplace_back(std::move(geometry));
  if (is_shared) shared_.emplace(key, kept);
  return kept;
}

scene::Geometry GeometryReader::posed(Primitive& primitive, const ShownMesh& shown) {
  const Document& document = instances_.document();
  scene::Geometry geometry;
  HostMesh& mesh = geometry.mesh;
  mesh.positions = morphed(primitive, shown.weights, "POSITION");
  mesh.normals.values = morphed(primitive, shown.weights, "NORMAL");
  if (holds_integers(document, primitive.description(), "NORMAL")) {
    // They are too coarse to be of unit length.
    for (Vec3& normal : mesh.normals.values) normal = normalized(normal);
  }
  mesh.triangles.append(primitive.triangles);
  mesh.info.faces = primitive.triangles.size();
  mesh.info.lines = primitive.lines;
  mesh.info.points = primitive.points;
  if (options_.keep_colours) mesh.colours.values = vertex_colours(document, primitive);
  const std::vector<Transform> skinning = blend_joints(primitive, shown.joints, scene_.info.warnings);
  if (!skinning.empty()) apply_skin(geometry, skinning, shown.placements);
  return geometry;
}

}  // namespace meshgauge::gltf
