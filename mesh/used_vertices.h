#pragma once

#include "core/exec/atomics.h"
#include "mesh/view.h"

namespace meshgauge {

// An item is a corner.
struct MarkUsedVertices {
  static constexpr const char* kName = "mark_used_vertices";
  PackedView mesh;
  uint32_t* is_used;

  MG_HD void operator()(size_t corner) const {
    shared_store(is_used + mesh.vertex_at(static_cast<uint32_t>(corner)), 1);
  }
};

// The same on the host, for any of a mesh's indices: 1 for each of `count` entries that a corner names.
inline std::vector<uint8_t> mark_used(std::span<const Triangle> triangles, size_t count) {
  std::vector<uint8_t> is_used(count);
  for (const auto [a, b, c] : triangles) {
    for (const uint32_t index : {a, b, c}) {
      if (index != kNone) is_used[index] = 1;
    }
  }
  return is_used;
}

// An item is one of the `vertices`, or without those any vertex. It becomes a collapsed triangle, which a BVH
// can hold.
struct PointsAsTriangles {
  static constexpr const char* kName = "points_as_triangles";
  const uint32_t* vertices;
  Triangle* triangles;

  MG_HD void operator()(size_t point) const {
    const uint32_t vertex = vertices == nullptr ? static_cast<uint32_t>(point) : vertices[point];
    triangles[point] = {vertex, vertex, vertex};
  }
};

}  // namespace meshgauge
