// Distances from a mesh's vertices, and from points spread over it, to another surface.
#pragma once

#include "algorithms/distance/piece_bound.h"
#include "core/exec/atomics.h"
#include "core/geometry/random.h"
#include "mesh/used_vertices.h"

namespace meshgauge {

struct WeightedPoint {
  Vec3 position;
  double weight;
  Vec3 normal{};  // Of any length. A vertex has none.
};

struct VertexPoints {
  static constexpr const char* kName = "vertex_distances";
  PackedView mesh;
  UnitFrame frame;
  const uint32_t* is_used;
  double* distances;  // May be null. A vertex in no triangle is not on the surface, and keeps its value.

  MG_HD bool has(size_t vertex) const { return is_used[vertex] != 0; }
  MG_HD WeightedPoint operator[](size_t vertex) const { return {frame.local(mesh.position(vertex)), 1}; }
  MG_HD void record(size_t vertex, double distance, bool /*is_opposed*/) const {
    if (distances != nullptr) distances[vertex] = distance / frame.scale;
  }
};

// A triangle is cut into n x n equal cells, with n by its area, and each cell gets one random point. Unlike
// centres, those have no bias: on a tessellated curve, centres are where the gap is widest.
struct CountCells {
  using Total = Count;
  static constexpr const char* kName = "count_cells";
  PackedView mesh;
  double cells_per_area;
  uint64_t* cells_before = nullptr;

  MG_HD uint64_t side_of(size_t triangle) const {
    return static_cast<uint64_t>(ceil(sqrt(facet_of(mesh, triangle).area() * cells_per_area)));
  }
  MG_HD void operator()(size_t triangle, Count& count) const {
    count.value += side_of(triangle) * side_of(triangle);
  }
  MG_HD void emit(size_t triangle, Count before) const { cells_before[triangle] = before.value; }
};

struct CellPoints {
  static constexpr const char* kName = "mean_distance";
  CountCells cells;
  UnitFrame frame;
  uint8_t* faces_away;  // By sample: 1 if its nearest facet faces the other way.

  MG_HD bool has(size_t /*sample*/) const { return true; }
  MG_HD void record(size_t sample, double /*distance*/, bool is_opposed) const {
    faces_away[sample] = is_opposed ? 1 : 0;
  }

  MG_HD size_t triangle_of(size_t sample) const {
    const auto starts_before = [&](size_t each) { return cells.cells_before[each] <= sample; };
    return partition_point(0, cells.mesh.triangle_count, starts_before) - 1;
  }

  MG_HD WeightedPoint operator[](size_t sample) const {
    const size_t triangle = triangle_of(sample);
    const uint64_t side = cells.side_of(triangle);
    const uint64_t cell = sample - cells.cells_before[triangle];
    const uint64_t row = cell / side;
    const auto n = static_cast<double>(side);
    const Vec2 offset = random_in_triangle(0, 2 * sample);
    Vec2 place{(static_cast<double>(cell % side) + offset.x) / n, (static_cast<double>(row) + offset.y) / n};
    // The square's cells beyond the diagonal, turned about its centre, are the triangle's upside-down ones.
    if (row + cell % side >= side) place = {1 - place.x, 1 - place.y};
    const Facet facet = frame.local(facet_of(cells.mesh, triangle));
    return {facet.at(place), facet.area() / (n * n), facet.scaled_normal()};
  }
};

struct DistanceSums {
  FarthestPoint farthest_point;
  double weight = 0;
  double distances = 0;
  double squares = 0;
  double doubt = 0;    // By how much `distances` may be too high.
  double opposed = 0;  // The weight of the points whose nearest facet faces the other way.
  uint64_t deferred_count = 0;

  MG_HD void merge(const DistanceSums& other) {
    farthest_point.merge(other.farthest_point);
    weight += other.weight;
    distances += other.distances;
    squares += other.squares;
    doubt += other.doubt;
    opposed += other.opposed;
    deferred_count += other.deferred_count;
  }
};

template <class Points>
struct ProbePoints {
  using Total = DistanceSums;
  static constexpr const char* kName = Points::kName;
  static constexpr double kTouching = 0x1p-102;  // A squared distance that is only rounding.
  Points points;
  Bvh surface;
  uint8_t* is_deferred;  // Starts as zeros.
  bool is_last_pass;     // It takes only the points that the first pass deferred.
  uint64_t max_steps;

  MG_HD void operator()(size_t item, DistanceSums& sums) const {
    if (is_last_pass ? is_deferred[item] == 0 : !points.has(item)) return;
    const auto [position, weight, normal] = points[item];
    const NearestFacet nearest =
        sums.farthest_point.probe(surface, {position, kTouching, kInfinity, max_steps});
    if (!nearest.is_exact() && nearest.squared_distance > kTouching && !is_last_pass) {
      is_deferred[item] = 1;
      ++sums.deferred_count;
      return;
    }
    const double distance = sqrt(nearest.squared_distance);
    const bool is_opposed = dot(normal, surface.facets[nearest.facet].scaled_normal()) < 0;
    points.record(item, distance, is_opposed);
    const double doubt = nearest.is_exact() ? 0 : distance - sqrt(nearest.squared_floor);
    sums.merge({{},
                weight,
                weight * distance,
                weight * nearest.squared_distance,
                weight * doubt,
                is_opposed ? weight : 0});
  }
};

// The few points that need a long search, as at the hub of a fan, share `spare_steps` in a second pass.
template <class Executor, class Points>
DistanceSums probe_points(Executor& executor, const Points& points, size_t count, const Bvh& surface,
                          uint64_t spare_steps) {
  constexpr uint64_t kFirstSteps = 512;
  auto is_deferred = executor.template filled<uint8_t>(count, 0);
  DistanceSums sums = reduce_spread(
      executor, count, ProbePoints<Points>{points, surface, is_deferred.data(), false, kFirstSteps});
  if (sums.deferred_count == 0) return sums;
  const uint64_t max_steps = greater(NearestQuery::kUsualSteps, spare_steps / sums.deferred_count);
  sums.merge(reduce_spread(executor, count,
                           ProbePoints<Points>{points, surface, is_deferred.data(), true, max_steps}));
  return sums;
}

}  // namespace meshgauge
