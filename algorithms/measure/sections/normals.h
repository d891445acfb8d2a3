#pragma once

#include "algorithms/measure/request.h"
#include "mesh/surface/normals.h"
#include "mesh/surface/surface.h"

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
    return is_zero(vertex_normal) ? kInfinity : AngleBetween(normal, vertex_normal).narrowness();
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
      if (stored != kNone && dot(normals[stored], normal) < 0 && has_direction(normals[stored])) {
        ++count.value;
      }
    }
  }
};

struct NormalsSection {
  static constexpr Field kField{"normals", "The directions that the surface faces."};
  static constexpr Needs kNeeds = needs::kStars | needs::kUvsAndNormals;

  std::optional<Vec3> mean;
  uint64_t undefined_triangles = 0;
  uint64_t undefined_vertices = 0;
  std::optional<double> max_deviation;
  bool has_stored = false;
  StoredNormalCounts stored;
  uint64_t opposed_corners = 0;

  void describe(FieldSink& out) const {
    out.group(kField, [&] {
      out.add({"mean", "The mean normal by area, which is zero for a closed surface."}, mean);
      out.add({"undefined_triangles", "Triangles without area."}, undefined_triangles);
      out.add({"undefined_vertices", "Used vertices where the normals cancel."}, undefined_vertices);
      out.add({"max_deviation", "The widest angle between a triangle's normal and one of its vertices'.",
               Dimension::kAngle},
              max_deviation);
      out.group_or_null(has_stored, {"stored", "The normals that the file holds."}, [&] {
        out.add({"invalid", "Those that are zero or not finite."}, stored.invalid);
        out.add({"not_unit", "Those whose length is not 1, to within 0.001."}, stored.not_unit);
        out.add({"opposed_corners", "Corners whose normal faces against their triangle."}, opposed_corners);
      });
    });
  }

  template <class Executor, class View>
  static NormalsSection measure(Surface<Executor, View>& surface, const Request& /*request*/) {
    Executor& executor = surface.executor();
    const View& mesh = surface.view();
    auto normals = executor.template allocate<Vec3>(mesh.vertex_count);
    NormalsSection section;
    section.undefined_vertices = write_vertex_normals(executor, mesh, surface.stars(), normals.data());
    const DeviationTotal total =
        executor.reduce(mesh.triangle_count, CompareNormals<View>{mesh, normals.data()});
    section.undefined_triangles = total.degenerate;
    if (const double area = surface.areas().area(); area > 0) section.mean = total.normal_sum / (2 * area);
    if (total.compared > 0) section.max_deviation = AngleBetween::degrees_from_narrowness(total.narrowness);
    section.check_stored(executor, surface.mesh());
    return section;
  }

  template <class Executor>
  void check_stored(Executor& executor, const MeshOf<Executor>& mesh) {
    has_stored = !mesh.normals.empty();
    if (!has_stored) return;
    stored = executor.reduce(mesh.normals.values.size(), CheckStoredNormals{mesh.normals.values.data()});
    const CountOpposedCorners count{view_of(mesh), mesh.normals.values.data(), mesh.normals.indices.data()};
    opposed_corners = executor.reduce(mesh.normals.indices.size(), count).value;
  }
};

}  // namespace meshgauge
