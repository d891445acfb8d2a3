#pragma once

#include <span>

#include "mesh/mesh.h"

namespace meshgauge::scene {

struct Corner {
  uint32_t position;
  uint32_t texcoord = kNone;
  uint32_t normal = kNone;
  std::optional<Rgba> colour;
};

// A mesh in its own coordinates, which a scene may place any number of times. Its labels may name groups
// within it, and materials or the slots that a node binds them to.
class Geometry {
 public:
  // The indices must be in range. One corner counts as a point, and two as a line.
  void add_face(std::span<const Corner> corners, Line line = {});

  // add_face() calls this. A reader that writes the triangles itself must keep to their order.
  void colour_face(size_t face, std::span<const Corner> corners);

  // Keeps a vertex that no triangle uses, as one of a line.
  void mark_used(uint32_t position);

  void finish();

  // After finish().
  void drop_unused_vertices();

  // Texture coordinates or normals that have no indices of their own share those of the positions.
  HostMesh mesh;
  uint32_t primitive = kNone;      // If the flat mesh is to say where it lies.
  bool is_in_world_space = false;  // As a glTF's skin leaves it. No transform moves it then.

 private:
  std::vector<bool> is_used_;
  std::vector<bool> has_colour_;
  bool colours_meet_ = false;  // At some vertex, which then can't hold them.
};

}  // namespace meshgauge::scene
