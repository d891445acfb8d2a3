#include "io/formats/gltf/glb_primitive.h"

#include <algorithm>
#include <cfloat>

#include "io/write/by_vertex.h"

namespace meshgauge {
namespace {

// The standard allows only unit normals, and finite numbers.
bool is_valid(Vec3 normal) { return is_finite(squared_length(normal)) && !is_zero(normal); }
bool is_valid(Vec2 texcoord) { return fabs(texcoord.x) < FLT_MAX && fabs(texcoord.y) < FLT_MAX; }

template <class T>
bool are_valid(const HostBuffer<T>& values, const HostBuffer<Triangle>& layer, size_t triangle) {
  if (layer.empty() || !layer[triangle].complete()) return false;
  const auto [a, b, c] = layer[triangle];
  return is_valid(values[a]) && is_valid(values[b]) && is_valid(values[c]);
}

template <class T>
std::span<const T> if_all_are_valid(const ByVertex<T>& attribute) {
  const bool is_sound = std::ranges::all_of(attribute.values, [](const T& each) { return is_valid(each); });
  return is_sound ? attribute.if_faithful() : std::span<const T>();
}

// Its v runs downward.
std::array<float, 2> as_glb_texcoord(Vec2 texcoord) {
  return {static_cast<float>(texcoord.x), static_cast<float>(1 - texcoord.y)};
}

// A viewer multiplies a vertex's alpha by its material's, so the vertex keeps only what it takes off that.
Rgba over(const Rgba& material, Rgba vertex) {
  vertex.alpha = vertex.alpha < material.alpha ? vertex.alpha / material.alpha : 1;
  return vertex;
}

struct Corner {
  uint32_t vertex;
  FloatVector normal{};
  std::array<float, 2> texcoord{};
  std::array<float, 2> second_texcoord{};
  std::array<float, 4> colour{};

  auto operator<=>(const Corner&) const = default;
};

}  // namespace

std::array<float, 4> linear_levels(const Rgba& colour) {
  const auto decoded = [](double level) { return static_cast<float>(linear_from_srgb(level)); };
  return {decoded(colour.red), decoded(colour.green), decoded(colour.blue), colour.alpha};
}

PrimitiveMaker::PrimitiveMaker(const OutgoingMesh& mesh)
    : mesh_(mesh), firsts_(mesh.mesh.positions.size(), kNone) {
  for (const NamedRun& run : mesh.runs()) {
    const uint32_t material = run.naming.material;
    if (material == kNone) continue;
    const Rgba plain = mesh.material(material).colour.value_or(Rgba());
    if (plain.alpha < 1) translucent_.insert(material);
    for (auto triangle = static_cast<uint32_t>(run.first); triangle < run.end; ++triangle) {
      if (!mesh.is_painted(triangle)) continue;
      if (plain != Rgba()) painted_over_.insert(material);
      for (uint32_t own = 3 * triangle; own < 3 * triangle + 3; ++own) {
        if (mesh.colour_at(own).alpha < 1) translucent_.insert(material);
      }
    }
  }
}

std::vector<GlbPrimitive> PrimitiveMaker::of_runs(std::span<const NamedRun> runs) {
  const HostMesh& mesh = mesh_.mesh;
  std::array<std::vector<uint32_t>, 4> by_attributes;
  const uint32_t material = runs[0].naming.material;
  bool is_painted = is_painted_over(material);
  for (const NamedRun& run : runs) {
    for (auto triangle = static_cast<uint32_t>(run.first); triangle < run.end; ++triangle) {
      by_attributes[(are_valid(mesh.normals.values, mesh.normals.indices, triangle) ? 1 : 0) +
                    (are_valid(mesh.texcoords.values, mesh.texcoords.indices, triangle) ? 2 : 0)]
          .push_back(triangle);
      is_painted = is_painted || mesh_.is_painted(triangle);
    }
  }
  std::vector<GlbPrimitive> primitives;
  for (size_t kind = 0; kind < by_attributes.size(); ++kind) {
    if (by_attributes[kind].empty()) continue;
    const bool has_second_set =
        kind >= 2 && std::ranges::all_of(by_attributes[kind], [&](uint32_t triangle) {
          return are_valid(mesh.more_texcoords[0].values, mesh.more_texcoords[0].indices, triangle);
        });
    primitives.push_back(
        of_triangles(by_attributes[kind], {kind % 2 == 1, kind >= 2, has_second_set, is_painted}, material));
  }
  return primitives;
}

GlbPrimitive PrimitiveMaker::of_triangles(std::span<const uint32_t> triangles, Attributes has,
                                          uint32_t material) {
  GlbPrimitive primitive{material};
  const Rgba plain = mesh_.material(material).colour.value_or(Rgba());
  const auto& second_set = mesh_.mesh.more_texcoords[0];
  std::vector<Corner> vertices;
  std::map<Corner, uint32_t> others;  // Those that aren't their vertex's first.
  const auto number_of = [&](const Corner& corner) {
    const auto next = static_cast<uint32_t>(vertices.size());
    uint32_t& first = firsts_[corner.vertex];
    if (first == kNone) first = next;
    const uint32_t number =
        first == next || vertices[first] == corner ? first : others.try_emplace(corner, next).first->second;
    if (number == next) vertices.push_back(corner);
    return number;
  };
  const auto corner_at = [&](uint32_t own) {
    Corner corner{mesh_.vertex_at(own)};
    if (has.normals) corner.normal = as_floats(normalized(mesh_.mesh.normals.values[mesh_.normal_at(own)]));
    if (has.texcoords) corner.texcoord = as_glb_texcoord(mesh_.mesh.texcoords.values[mesh_.texcoord_at(own)]);
    if (has.second_texcoords)
      corner.second_texcoord = as_glb_texcoord(second_set.values[second_set.indices[own / 3][own % 3]]);
    if (has.colours)
      corner.colour = bits_as<std::array<float, 4>>(mesh_.is_painted(own / 3) ? mesh_.colour_at(own) : plain);
    return corner;
  };
  for (const uint32_t triangle : triangles) {
    for (uint32_t own = 3 * triangle; own < 3 * triangle + 3; ++own)
      primitive.indices.push_back(number_of(corner_at(own)));
  }
  for (const Corner& corner : vertices) {
    firsts_[corner.vertex] = kNone;
    primitive.positions.push_back(as_floats(mesh_.mesh.positions[corner.vertex]));
    if (has.normals) primitive.normals.push_back(corner.normal);
    if (has.texcoords) primitive.texcoords.push_back(corner.texcoord);
    if (has.second_texcoords) primitive.second_texcoords.push_back(corner.second_texcoord);
    if (has.colours) primitive.colours.push_back(linear_levels(over(plain, bits_as<Rgba>(corner.colour))));
  }
  return primitive;
}

GlbPrimitive PrimitiveMaker::of_cloud() const {
  GlbPrimitive cloud;
  const ByVertex<Vec3> normals = normals_by_vertex(mesh_);
  const ByVertex<Vec2> texcoords = texcoords_by_vertex(mesh_);
  for (const Vec3 position : mesh_.mesh.positions) cloud.positions.push_back(as_floats(position));
  for (const Vec3 normal : if_all_are_valid(normals)) cloud.normals.push_back(as_floats(normalized(normal)));
  for (const Vec2 texcoord : if_all_are_valid(texcoords))
    cloud.texcoords.push_back(as_glb_texcoord(texcoord));
  for (const Rgba& colour : colours_by_vertex(mesh_).values) cloud.colours.push_back(linear_levels(colour));
  return cloud;
}

}  // namespace meshgauge
