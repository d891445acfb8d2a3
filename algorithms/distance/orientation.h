// Whether two surfaces that lie in one place face different ways.
//
// A sample's nearest facet may face the other way without any fault, as when a thin wall has moved by its own
// thickness. So a sample counts as opposed only if everything within the surfaces' distance faces the other
// way.
#pragma once

#include "algorithms/distance/point_distances.h"
#include "algorithms/measure/sections/fingerprint.h"
#include "core/exec/slow_items.h"

namespace meshgauge {

// Like the fingerprint, but the same for a triangle that is flipped.
struct SumUnorientedHashes {
  using Total = Fingerprint;
  static constexpr const char* kName = "unoriented_fingerprint";
  PackedView mesh;

  MG_HD void operator()(size_t triangle, Fingerprint& total) const {
    const Facet facet = facet_of(mesh, triangle);
    const uint64_t sum = hash_position(facet.a) + hash_position(facet.b) + hash_position(facet.c);
    total.merge({mix(sum), mix(sum + kGoldenRatioBits)});
  }
};

struct FacesAway {
  static constexpr const char* kName = "select_opposed";
  const uint8_t* faces_away;

  MG_HD bool operator()(size_t sample) const { return faces_away[sample] != 0; }
};

struct OpposedWeight {
  double tested = 0;
  double confirmed = 0;

  MG_HD void merge(const OpposedWeight& other) {
    tested += other.tested;
    confirmed += other.confirmed;
  }
};

struct ConfirmOpposed {
  using Total = OpposedWeight;
  static constexpr const char* kName = "confirm_opposed";
  static constexpr uint64_t kMaxSteps = 1 << 16;
  CellPoints points;
  const uint32_t* suspects;
  size_t stride;
  Bvh surface;
  double squared_reach;

  // Rounding turns over a sliver that is no wider than the distance between the surfaces.
  MG_HD bool is_on_sliver(size_t sample) const {
    const Facet facet = points.frame.local(facet_of(points.cells.mesh, points.triangle_of(sample)));
    const double squared_width = squared_length(facet.scaled_normal()) / facet.squared_longest_edge();
    return squared_width < lesser(squared_reach, 1e-6 * facet.squared_longest_edge());
  }

  MG_HD void operator()(size_t item, OpposedWeight& total) const {
    const WeightedPoint point = points[suspects[item * stride]];
    if (is_on_sliver(suspects[item * stride])) return total.merge({point.weight, 0});
    const Vec3 normal = normalized(point.normal);
    bool is_opposed = true;
    uint64_t steps = 0;
    const auto is_in_reach = [&](uint32_t node, int child) {
      return surface.squared_distance_to_child(node, child, point.position, squared_reach) < squared_reach;
    };
    const auto test = [&](uint32_t number) {
      const Facet& facet = surface.facets[number];
      // A wall that stands across the sample, as at a step that one surface lacks, is no sign of a flip.
      const bool agrees = facet.has_area() && dot(normal, normalized(facet.scaled_normal())) > -0.5 &&
                          PreparedTriangle(facet).squared_distance(point.position) < squared_reach;
      is_opposed = !agrees && steps < kMaxSteps;
      return is_opposed;
    };
    surface.search(is_in_reach, test, steps);
    total.merge({point.weight, is_opposed ? point.weight : 0});
  }
};

// `sums` come from probing the `count` points, and `distance` is how far they stray from `surface` at most.
// All is in the frame's units.
template <class Executor>
bool is_opposed_to(Executor& executor, const CellPoints& points, size_t count, const DistanceSums& sums,
                   const Bvh& surface, double distance) {
  constexpr size_t kMaxTested = 4096;
  // A thin wall that has moved puts only one of its sides on the wrong one.
  if (sums.opposed > 0.75 * sums.weight) return true;
  const double reach = 2 * distance + kRoundingShare * sqrt(sums.weight);
  // Decimation folds a few triangles over, and drops details, at the scale of the distance that it strays.
  const double min_area = lesser(100 * reach * reach, sums.weight / 4);
  if (sums.opposed <= min_area) return false;
  const auto suspects = select_items(executor, count, FacesAway{points.faces_away});
  const size_t stride = divide_up(suspects.size(), kMaxTested);
  const OpposedWeight weight =
      reduce_slow(executor, divide_up(suspects.size(), stride),
                  ConfirmOpposed{points, suspects.data(), stride, surface, reach * reach});
  return sums.opposed * weight.confirmed > min_area * weight.tested;
}

}  // namespace meshgauge
