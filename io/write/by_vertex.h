// Attributes for the formats that have one value for each vertex. Splitting a vertex where its corners differ
// would open the surface, so that is never done.
#pragma once

#include "io/write/outgoing.h"

namespace meshgauge {

template <class T>
struct ByVertex {
  std::vector<T> values;    // Empty if the mesh has none. Of several, a vertex gets its first corner's.
  bool is_faithful = true;  // Every corner has its vertex's value.

  std::span<const T> if_faithful() const { return is_faithful ? values : std::span<const T>(); }
};

ByVertex<Vec3> normals_by_vertex(const OutgoingMesh& mesh);
ByVertex<Vec2> texcoords_by_vertex(const OutgoingMesh& mesh);
ByVertex<Rgba> colours_by_vertex(const OutgoingMesh& mesh);

// For a format with colours on vertices and on faces, but no materials.
struct PlainColours {
  explicit PlainColours(const OutgoingMesh& mesh);

  std::vector<Rgba> of_vertices;
  std::vector<Rgba> of_faces;
  Contents lost = 0;
};

bool has_opacity(std::span<const Rgba> colours);

}  // namespace meshgauge
