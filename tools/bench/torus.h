// The benchmarks' mesh: a closed torus with radii 1 and 0.25, on a grid of quads.
#pragma once

#include <array>

#include "mesh/mesh.h"

namespace meshgauge {

struct Torus {
  size_t around;  // Steps around the hole.
  size_t across;  // Steps around the tube.

  // Exactly that many if half of it is a square number.
  static Torus with_triangles(size_t triangles) {
    const size_t across = greater<size_t>(3, static_cast<size_t>(sqrt(static_cast<double>(triangles) / 2)));
    return {greater<size_t>(3, triangles / 2 / across), across};
  }

  // Also the number of quads.
  size_t vertices() const { return around * across; }

  Vec2 texcoord(size_t vertex) const {
    const size_t ring = vertex / across;
    return {static_cast<double>(ring) / static_cast<double>(around),
            static_cast<double>(vertex % across) / static_cast<double>(across)};
  }

  Vec3 normal(size_t vertex) const {
    const Vec2 uv = texcoord(vertex);
    const double u = 2 * kPi * uv.x;
    const double v = 2 * kPi * uv.y;
    return {cos(v) * cos(u), cos(v) * sin(u), sin(v)};
  }

  Vec3 position(size_t vertex) const {
    const double u = 2 * kPi * texcoord(vertex).x;
    return Vec3{cos(u), sin(u), 0} + normal(vertex) * 0.25;
  }

  std::array<uint32_t, 4> quad(size_t number) const {
    const auto at = [&](size_t ring, size_t step) {
      return static_cast<uint32_t>((number / across + ring) % around * across +
                                   (number % across + step) % across);
    };
    return {at(0, 0), at(1, 0), at(1, 1), at(0, 1)};
  }

  HostMesh mesh() const {
    HostMesh made;
    for (size_t vertex = 0; vertex < vertices(); ++vertex) {
      made.positions.push_back(position(vertex));
      const auto [a, b, c, d] = quad(vertex);
      made.triangles.push_back({a, b, c});
      made.triangles.push_back({a, c, d});
    }
    made.info.faces = made.triangles.size();
    return made;
  }
};

}  // namespace meshgauge
