// Normals of vertices.
#pragma once

#include "mesh/surface/vertex_sums.h"
#include "mesh/table.h"

namespace meshgauge {

struct NormalSum {
  Vec3 sum{};
  double magnitude = 0;  // What `sum` would come to if nothing cancelled.

  MG_HD void merge(const NormalSum& other) {
    sum += other.sum;
    magnitude += other.magnitude;
  }

  // The two sides of a sheet cancel only up to rounding, and that noise has no direction.
  MG_HD Vec3 direction() const {
    return manhattan_length(sum) <= 0x1p-40 * magnitude ? Vec3{} : normalized(sum);
  }
};

MG_HD void store(Vec3* out, size_t row, Vec3 value) { out[row] = value; }

// Counts the used vertices whose normal is undefined.
template <class View, NormalWeight kWeight, class Out = Vec3*>
struct VertexNormalRule {
  using Total = NormalSum;
  static constexpr const char* kName = "vertex_normals";
  View mesh;
  Out normals;

  static MG_HD NormalSum term(const Facet& facet, uint32_t side) {
    Vec3 normal = facet.scaled_normal();
    if constexpr (kWeight != NormalWeight::kArea) normal = normalized(normal);
    if constexpr (kWeight == NormalWeight::kAngle) normal = normal * facet.corner_degrees(side);
    return {normal, manhattan_length(normal)};
  }

  MG_HD bool finish(size_t vertex, const NormalSum& total, bool used) const {
    const Vec3 normal = total.direction();
    store(normals, vertex, normal);
    return used && is_zero(normal);
  }
};

// Writes a unit normal, or zero, for every vertex. Returns how many used vertices got zero.
template <class Executor, class View, class Out>
uint64_t write_vertex_normals(Executor& executor, const View& mesh, Stars<Executor, View>& stars,
                              Out normals) {
  return sum_at_vertices(executor, mesh, stars,
                         VertexNormalRule<View, NormalWeight::kArea, Out>{mesh, normals});
}

template <class Executor, class View, class Out>
uint64_t write_vertex_normals(Executor& executor, const View& mesh, Stars<Executor, View>& stars, Out normals,
                              NormalWeight weight) {
  using enum NormalWeight;
  if (weight == kAngle) {
    return sum_at_vertices(executor, mesh, stars, VertexNormalRule<View, kAngle, Out>{mesh, normals});
  }
  if (weight == kUniform) {
    return sum_at_vertices(executor, mesh, stars, VertexNormalRule<View, kUniform, Out>{mesh, normals});
  }
  return write_vertex_normals(executor, mesh, stars, normals);
}

}  // namespace meshgauge
