// Meshes whose answers are known, or that are awkward on purpose.
#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

#include "core/geometry/triangle.h"
#include "mesh/view.h"

namespace meshgauge::testing {

using Random = std::mt19937_64;

inline size_t below(Random& random, size_t count) { return random() % count; }
inline double between(Random& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}

struct Soup {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;

  // Reads back exactly.
  std::string obj() const;
  std::string off() const;
  std::string text_ply() const;
  std::string text_stl() const;

  // With positions rounded to float.
  std::string stl() const;
  std::string ply() const;

  // Three instances, one mirrored: two with interleaved normals and UVs, and one without them or indices.
  std::string glb() const;

  PackedView view() const { return {positions.data(), triangles.data(), positions.size(), triangles.size()}; }

  Facet facet(size_t index) const {
    return {positions[triangles[index].a], positions[triangles[index].b], positions[triangles[index].c]};
  }

  template <class Move>
  Soup moved(const Move& move) const {
    Soup copy = *this;
    for (Vec3& position : copy.positions) position = move(position);
    return copy;
  }

  // Other vertex numbers, face order and first corners.
  Soup renumbered(Random& random) const;

  void append(const Soup& other);
};

Soup box(Vec3 size);
Soup torus(size_t around, size_t across);
Soup moebius_strip(uint32_t segments);
Soup strip(size_t triangles);

// Slivers, as CAD programs write them. The disc has radius 1, and is a fan from corner `first`.
Soup disc(uint32_t corners, uint32_t first);

// The unit square, in strips along y or along x.
Soup striped_square(uint32_t strips, bool along_x);

// Of radius 1 and height 2, with a hub in each cap, and turned by `phase` segments.
Soup cylinder(uint32_t segments, double phase);

// So that no edge runs along an axis.
Soup tilted(const Soup& soup);

// A torus with random damage of every kind, or triangles among a few points of a small grid.
Soup random_soup(Random& random);

// By name, each with about this many triangles.
std::map<std::string, Soup> awkward_meshes(uint32_t triangles);

}  // namespace meshgauge::testing
