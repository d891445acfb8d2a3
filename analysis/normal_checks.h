// The report's `normals` section.
#pragma once

#include "analysis/normals.h"
#include "core/report.h"

namespace meshgauge {

struct DeviationTotal {
  Vec3 normal_sum{};
  double narrowness = kInfinity;  // Of the widest angle.
  uint64_t compared = 0;          // Triangles with a defined normal at some corner.
  uint64_t degenerate = 0;

  MG_HD void merge(const DeviationTotal& other) {
    normal_sum += other.normal_sum;
    narrowness = lesser(narrowness, other.narrowness);
    compared += other.compared;
    degenerate += other.degenerate;
  }
};

template <class View>
struct CompareNormals {
  using Total = DeviationTotal;
  static constexpr const char* kName = "normal_deviation";
  View mesh;
  const Vec3* vertex_normals;

  struct Gathered {
    Facet facet;
    Vec3 at_a, at_b, at_c;
  };

  // Infinite where there is no angle to measure.
  static MG_HD double narrowness(Vec3 normal, Vec3 vertex_normal) {
    return is_zero(vertex_normal) ? kInfinity : Opening(normal, vertex_normal).narrowness();
  }

  MG_HD Gathered gather(size_t index) const {
    const Triangle triangle = mesh.triangle(index);
    return {facet_of(mesh, triangle), vertex_normals[triangle.a], vertex_normals[triangle.b],
            vertex_normals[triangle.c]};
  }

  MG_HD void operator()(size_t index, DeviationTotal& total) const { (*this)(gather(index), total); }

  MG_HD void operator()(const Gathered& own, DeviationTotal& total) const {
    const Vec3 normal = own.facet.scaled_normal();
    total.normal_sum += normal;
    if (is_zero(normal)) {
      ++total.degenerate;
      return;
    }
    total.compared +=
        squared_length(own.at_a) + squared_length(own.at_b) + squared_length(own.at_c) > 0 ? 1 : 0;
    total.narrowness = lesser(lesser(total.narrowness, narrowness(normal, own.at_a)),
                              lesser(narrowness(normal, own.at_b), narrowness(normal, own.at_c)));
  }
};

template <class Executor, class View>
NormalsReport measure_normals(Executor& executor, const View& mesh, Stars<Executor, View>& stars,
                              double area) {
  auto normals = executor.template allocate<Vec3>(mesh.vertex_count);
  NormalsReport report;
  report.undefined_vertices = write_vertex_normals(executor, mesh, stars, normals.data());
  const DeviationTotal total =
      executor.reduce(mesh.triangle_count, CompareNormals<View>{mesh, normals.data()});
  report.undefined_triangles = total.degenerate;
  if (area > 0) report.mean = total.normal_sum / (2 * area);
  if (total.compared > 0) report.max_deviation = Opening::degrees_from_narrowness(total.narrowness);
  return report;
}

MG_HD bool has_direction(Vec3 normal) { return is_finite(normal) && !is_zero(normal); }

struct StoredNormalCounts {
  uint64_t invalid = 0;
  uint64_t not_unit = 0;

  MG_HD void merge(const StoredNormalCounts& other) {
    invalid += other.invalid;
    not_unit += other.not_unit;
  }
};

struct CheckStoredNormals {
  using Total = StoredNormalCounts;
  static constexpr const char* kName = "stored_normals";
  const Vec3* normals;

  MG_HD void operator()(size_t index, StoredNormalCounts& counts) const {
    if (!has_direction(normals[index])) {
      ++counts.invalid;
    } else if (fabs(length(normals[index]) - 1) > 1e-3) {
      ++counts.not_unit;
    }
  }
};

struct CountOpposedCorners {
  using Total = Count;
  static constexpr const char* kName = "opposed_corners";
  PackedView mesh;
  const Vec3* normals;
  const Triangle* triangle_normals;

  MG_HD void operator()(size_t triangle, Count& count) const {
    const Vec3 normal = facet_of(mesh, triangle).scaled_normal();
    for (uint32_t side = 0; side < 3; ++side) {
      const uint32_t stored = triangle_normals[triangle][side];
      if (stored != kNone && has_direction(normals[stored]) && dot(normals[stored], normal) < 0) {
        ++count.value;
      }
    }
  }
};

template <class Executor, template <class> class Buffer>
std::optional<StoredNormalsReport> measure_stored_normals(Executor& executor, const Mesh<Buffer>& mesh) {
  if (mesh.normals.empty()) return std::nullopt;
  const StoredNormalCounts counts =
      executor.reduce(mesh.normals.size(), CheckStoredNormals{mesh.normals.data()});
  const Count opposed =
      executor.reduce(mesh.triangle_normals.size(),
                      CountOpposedCorners{view_of(mesh), mesh.normals.data(), mesh.triangle_normals.data()});
  return StoredNormalsReport{counts.invalid, counts.not_unit, opposed.value};
}

}  // namespace meshgauge
