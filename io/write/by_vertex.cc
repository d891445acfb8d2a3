#include "io/write/by_vertex.h"

#include <algorithm>

namespace meshgauge {
namespace {

// By their bytes too, since a stored value may be NaN.
template <class T>
bool are_alike(const T& one, const T& other) {
  using Bytes = std::array<char, sizeof(T)>;
  return one == other || bits_as<Bytes>(one) == bits_as<Bytes>(other);
}

// Unused vertices have no corner, and get the file's values if it has one for each vertex.
template <class T, class ValueAt>
ByVertex<T> gather(const OutgoingMesh& mesh, std::span<const T> of_file, const ValueAt& value_at) {
  if (of_file.empty()) return {};
  const std::vector<uint32_t>& welded = mesh.info.welded_numbers;
  ByVertex<T> result{std::vector<T>(mesh.mesh.positions.size())};
  if (of_file.size() == (welded.empty() ? result.values.size() : welded.size())) {
    for (size_t vertex = of_file.size(); vertex-- > 0;) {
      result.values[welded.empty() ? vertex : welded[vertex]] = of_file[vertex];
    }
  } else if (mesh.mesh.triangles.empty()) {
    result.is_faithful = false;
  }
  std::vector<uint8_t> is_set(result.values.size());
  for (uint32_t corner = 0; corner < 3 * mesh.mesh.triangles.size(); ++corner) {
    const std::optional<T> own = value_at(corner);
    const uint32_t vertex = mesh.vertex_at(corner);
    if (own && std::exchange(is_set[vertex], 1) == 0) result.values[vertex] = *own;
    result.is_faithful = result.is_faithful && own && are_alike(result.values[vertex], *own);
  }
  return result;
}

template <class T>
std::optional<T> element_of(const HostBuffer<T>& values, uint32_t index) {
  return index == kNone ? std::nullopt : std::optional(values[index]);
}

}  // namespace

ByVertex<Vec3> normals_by_vertex(const OutgoingMesh& mesh) {
  return gather<Vec3>(mesh, mesh.mesh.normals.values, [&](uint32_t corner) {
    return element_of(mesh.mesh.normals.values, mesh.normal_at(corner));
  });
}

ByVertex<Vec2> texcoords_by_vertex(const OutgoingMesh& mesh) {
  return gather<Vec2>(mesh, mesh.mesh.texcoords.values, [&](uint32_t corner) {
    return element_of(mesh.mesh.texcoords.values, mesh.texcoord_at(corner));
  });
}

ByVertex<Rgba> colours_by_vertex(const OutgoingMesh& mesh) {
  if (!mesh.has_vertex_colours()) return {};
  return gather<Rgba>(mesh, mesh.mesh.colours.values,
                      [&](uint32_t corner) { return std::optional(mesh.colour_at(corner)); });
}

PlainColours::PlainColours(const OutgoingMesh& mesh) {
  ByVertex<Rgba> by_vertex = colours_by_vertex(mesh);
  const bool has_material_colours = std::ranges::any_of(mesh.runs(), [&](const NamedRun& run) {
    return mesh.material(run.naming.material).colour.has_value();
  });
  const bool shows_materials = has_material_colours && by_vertex.values.empty();
  if (mesh.has_face_colours() || !by_vertex.is_faithful || shows_materials) {
    for (size_t face = 0; face < mesh.face_count(); ++face) {
      const std::optional<Rgba> colour = mesh.flat_colour(mesh.first_triangle(face));
      if (!colour) break;
      of_faces.push_back(*colour);
    }
    if (of_faces.size() < mesh.face_count()) of_faces.clear();
  }
  if (by_vertex.is_faithful || of_faces.empty()) of_vertices = std::move(by_vertex.values);
  if (!by_vertex.is_faithful && of_faces.empty()) lost |= content::kColourBorders;
  if (!shows_materials) lost |= content::kMaterialColours;
}

bool has_opacity(std::span<const Rgba> colours) {
  return std::ranges::any_of(colours, [](const Rgba& colour) { return colour.alpha < 1; });
}

}  // namespace meshgauge
